-- The baskets for a Python counter, with their items' ids.
{% if db.has_lists %}
-- A row: a basket.
select array_agg(item_id) as items
from {{ subquery("prepare/coded") }} as line
group by {{ "basket_id" if db.packs_baskets else "segment, basket" if run.segmented else "basket" }}
{% else %}
-- A row: a line, in the order of the baskets.
select basket_id, item_id
from {{ subquery("prepare/numbered") }} as line
order by basket_id
{% endif %}
