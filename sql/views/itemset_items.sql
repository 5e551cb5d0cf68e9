-- A row: an item of a frequent itemset.
select {{ db.bigint("m.itemset_id") }} as itemset_id, i.segment, i.item, i.label
from {{ subquery("rules/members") }} as m
join {{ table("items") }} as i on i.item_id = m.item_id
