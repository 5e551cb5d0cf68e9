-- A row: a frequent itemset that has no frequent superset.
select x.*
from {{ subquery("views/itemsets", ids=ids) }} as x
left join (
    select distinct subset_id from {{ subquery("rules/members") }} as m
) as superset on superset.subset_id = x.itemset_id
where superset.subset_id is null
