-- A row: a segment of the run.
select segment_id, segment, baskets, min_count from {{ table("segments") }} order by segment_id
