-- A row: a basket with more items than --max-basket-size.
{% set key = "segment, basket" if run.segmented else "basket" %}
select {{ key }}
from {{ table("all_lines") }}
where basket is not null and not {% include "prepare/excluded.sql" +%}
group by {{ key }}
having count(distinct item) > {{ settings.max_basket_size }}
