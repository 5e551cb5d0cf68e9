-- A row: a segment.
select segment, baskets, min_count from {{ table("segments") }}
