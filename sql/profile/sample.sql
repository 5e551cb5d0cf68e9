-- A row: an item of one basket in every {{ step }}, or NULL for a basket that has none.
select hash(segment, basket) as basket, segment, item
from {{ table("once") }}
where hash(segment, basket) % {{ step }} = 0
union all
select hash(range), null, null
from range({{ empty // step }})
