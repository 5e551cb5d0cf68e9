-- A row: a coded line, with a number for its basket.
select
    {% if run.basket_kind == "integer" and not run.segmented %}
    basket as basket_id,
    {% else %}
    dense_rank() over (order by {{ "segment, " if run.segmented }}basket) as basket_id,
    {% endif %}
    basket,
    {{ "value, " if valued is defined }}item_id
from {{ subquery("prepare/coded", **({"valued": true} if valued is defined else {})) }} as line
