-- A row: an itemset that cannot be an antecedent, and its first item that is not allowed there.
select m.itemset_id, min(m.item_id) as item_id
from {{ subquery("rules/members") }} as m
join {{ table("items") }} as i on i.item_id = m.item_id
where not {{ allowed }}
group by m.itemset_id
