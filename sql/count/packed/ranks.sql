-- A row: an item to count, ranked by its number of lines. In a list sorted by rank, the items
-- that turn out frequent come first.
select
    {{ db.integer("row_number() over (order by segment_id, line_count desc, item_id)") }} as rank,
    item_id, segment_id, {{ "segment, " if run.segmented }}item
from {{ table("codes") }}
where fate = 'kept'
