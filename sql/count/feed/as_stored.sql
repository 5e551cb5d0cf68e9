-- The baskets for a Python counter, with no join and no sort: it codes integer items itself.
{% if db.packs_baskets %}
-- A row: a basket.
select array_remove(items, null) as items
{% else %}
-- A row: a line.
select basket as basket_id, coalesce(item, {{ missing }}) as item_id
{% endif %}
from {{ table("lines") }}
where basket is not null
