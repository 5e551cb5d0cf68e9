-- A row: a frequent item, and its segment.
select item1, segment_id from {{ table("l", 1) }} order by item1
