-- A row: a frequent item of the run in a basket that is to be scored, once.
{% set key = "segment, basket" if run.segmented else "basket" %}
select dense_rank() over (order by {{ key }}) as basket_id, basket, item_id
from (
    select distinct {{ key }}, known.mined_id as item_id
    from {{ subquery("analysis/lines", ids=none) }} as line
    join {{ table("known") }} as known on known.item_id = line.item_id
) as line
