-- One row: the item with the highest support.
select label, support_count, baskets
from {{ table("items") }}
order by {{ db.ratio("support_count", "baskets") }} desc, item_id
limit 1
