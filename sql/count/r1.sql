-- R1. A row: an item in a basket, once.
{% if db.columnar and not (settings.keep == "all" or settings.value) %}
-- Nothing will join back to the baskets' keys, so any numbers will do.
select basket_id, unnest(items) as item_id
from (
    select row_number() over () as basket_id, {{ db.sorted_set("item_id") }} as items
    from {{ subquery("prepare/coded") }} as line
    where item_id > 0
    group by {{ "segment, " if run.segmented }}basket
) as basket
{% else %}
select distinct basket_id, item_id{{ ", basket" if settings.keep == "all" }}
from {{ subquery("prepare/numbered") }} as line
where item_id > 0
{% endif %}
