-- A row: a frequent {{ k }}-itemset that a basket to be scored holds, with its last item.
{% if k == 1 %}
select basket_id, item_id as itemset_id, item_id as last_item from {{ table("held") }}
{% else %}
select m.basket_id, l.itemset_id, l.item{{ k }} as last_item
from {{ table("matched", k - 1) }} as m
join {{ table("held") }} as h on h.basket_id = m.basket_id and h.item_id > m.last_item
join {{ mined.table("l", k) }} as l on l.without{{ k }} = m.itemset_id and l.item{{ k }} = h.item_id
{% endif %}
