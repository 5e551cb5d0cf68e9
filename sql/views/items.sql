-- A row: an item.
select
    segment, item, label,
    {{ db.bigint("support_count") }} as support_count,
    {{ db.ratio("support_count", "baskets") }} as support
from {{ table("items") }}
