-- A row: the lines of some whole baskets, in parallel arrays, which are written and read several
-- times faster than a row for each line. Chunks are small, so that grouping can spill to disk.
select
    {{ "basket / 32" if run.basket_kind == "integer" else "basket" }} as chunk,
    {% if run.segmented %}
    array_agg(segment) as segments,
    {% endif %}
    {% if valued %}
    array_agg(value) as line_values,
    {% endif %}
    array_agg(basket) as baskets,
    array_agg(item) as items
from (
{{ source }}
) as line
group by 1
