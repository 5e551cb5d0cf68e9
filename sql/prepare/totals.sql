-- One row: N, the least of the minimum counts, and the number of lines without their repeats.
select sum(baskets), min(min_count), (select coalesce(sum(support_count), 0) from {{ table("items") }})
from {{ table("segments") }}
