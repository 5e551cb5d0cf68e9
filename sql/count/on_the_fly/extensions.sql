-- C-bar({{ k }}), made on the fly. A row: a basket, a frequent itemset in it, and a later item of it.
select r.basket_id, r.itemset_id as without{{ k }}, line.item_id as item{{ k }}
from {{ table("r", k - 1) }} as r
{{ db.join_in_order }} {{ table("l", k - 1) }} as l on l.itemset_id = r.itemset_id
{{ db.join_in_order }} {{ table("frequent_lines") }} as line
    on line.basket_id = r.basket_id and line.item_id > l.item{{ k - 1 }}
{% if part is defined %}
where r.itemset_id % 64 between {{ part[0] }} and {{ part[1] }}
{% endif %}
