{% set only_frequent = k == 2 or run.on_the_fly %}
{% set wanted = table("l" if only_frequent else "c", k) %}
-- R{{ k }}. A row: a basket, and {{ "a frequent itemset" if only_frequent else "a candidate" }} that it holds.
{% if k == 2 %}
select pair.basket_id, known.itemset_id
{% with pairs = wanted %}{% include "count/pairs_in.sql" %}{% endwith %}
{% elif by_basket %}
select r.basket_id, c.itemset_id
from {{ table("r", k - 1) }} as r
{{ db.join_in_order }} {{ table("frequent_lines") }} as line on line.basket_id = r.basket_id
left join {{ wanted }} as c on c.without{{ k }} = r.itemset_id and c.item{{ k }} = line.item_id
-- An inner join, written so that planners leave it last.
where {{ db.least("coalesce(c.itemset_id, 0)", "line.item_id") }} > 0
{% else %}
select r.basket_id, c.itemset_id
from {{ table("r", k - 1) }} as r
{{ db.join_in_order }} {{ wanted }} as c on c.without{{ k }} = r.itemset_id
{{ db.join_in_order }} {{ table("frequent_lines") }} as line on line.basket_id = r.basket_id and line.item_id = c.item{{ k }}
{% endif %}
