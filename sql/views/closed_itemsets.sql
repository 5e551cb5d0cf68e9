-- A row: a frequent itemset that has no superset with the same count.
select x.*
from {{ subquery("views/itemsets", ids=ids) }} as x
left join (
    select distinct subset_id, support_count from {{ subquery("rules/members") }} as m
) as superset on superset.subset_id = x.itemset_id and superset.support_count = x.support_count
where superset.subset_id is null
