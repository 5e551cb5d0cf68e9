-- A row: an item of a {{ k }}-itemset that has a rule, with its value in the baskets that hold the set.
select m.itemset_id, m.item_id, sum(line.value) as value
from {{ table("r", k) }} as r
join {{ table("ruled_members") }} as m on m.itemset_id = r.itemset_id and m.size = {{ k }}
join {{ table("line_values") }} as line on line.basket_id = r.basket_id and line.item_id = m.item_id
group by m.itemset_id, m.item_id
