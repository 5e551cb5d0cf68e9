-- A row: two frequent items in one basket.
{% if db.columnar %}
-- Each item with the rest of its list, which takes half the time of a self-join.
select basket_id, item1, unnest(items[n + 1:]) as item2
from (
    select basket_id, items, unnest(items) as item1, generate_subscripts(items, 1) as n
    from {{ table("frequent_lists") }}
) as line
{% else %}
-- The + 0 stops planners from scanning for a range where they could look the pair up.
select a.basket_id, a.item_id as item1, b.item_id + 0 as item2
from {{ table("frequent_lines") }} as a
{{ db.join_in_order }} {{ table("frequent_lines") }} as b on b.basket_id = a.basket_id and a.item_id < b.item_id
{% endif %}
