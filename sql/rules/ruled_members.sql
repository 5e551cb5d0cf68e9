-- A row: an item of an itemset that has a rule.
select m.itemset_id, m.size, m.item_id
from {{ subquery("rules/members") }} as m
where m.itemset_id in (select itemset_id from {{ subquery("rules/all") }} as r)
