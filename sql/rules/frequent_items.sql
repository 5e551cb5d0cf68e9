-- A row: a segment, and its number of frequent items.
select segment_id, count(*) from {{ table("l", 1) }} group by segment_id
