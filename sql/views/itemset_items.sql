-- A row: an item of a frequent itemset.
{# DISTINCT removes nothing. It has the rows stored, so that a join can look them up by id. #}
select m.itemset_id, i.segment, i.item, i.label
from (
    select distinct {{ db.bigint("itemset_id") }} as itemset_id, item_id
    from {{ subquery("rules/members") }} as m
) as m
join {{ table("items") }} as i on i.item_id = m.item_id
