-- One row: about how many blocks of baskets hold a frequent item.
select coalesce(avg(least(support_count, baskets / {{ width }} + 1)), 0)
from {{ table("items") }}
where support_count >= min_count
