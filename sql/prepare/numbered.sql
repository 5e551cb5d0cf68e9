-- A row: a coded line, with an id for its basket: a number, unless that would take a global sort.
select
    {% if (run.basket_kind == "integer" or db.distributed) and not run.segmented %}
    basket as basket_id,
    {% elif db.distributed %}
    {{ db.concat(db.text(db.length("segment")), "segment", db.text("basket", run.basket_kind)) }} as basket_id,
    {% else %}
    dense_rank() over (order by {{ "segment, " if run.segmented }}basket) as basket_id,
    {% endif %}
    basket,
    {{ "value, " if valued is defined }}item_id
from {{ subquery("prepare/coded", **({"valued": true} if valued is defined else {})) }} as line
