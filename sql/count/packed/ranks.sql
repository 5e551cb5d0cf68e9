-- A row: an item to count, ranked by its number of lines. In a list sorted by rank, the items
-- that turn out frequent come first. A rank is also a code point, past ASCII and no surrogate, so
-- that a list can be spelt as text, which the server cuts and searches far faster than an array.
select
    rank,
    case when getdatabaseencoding() = 'UTF8' and rank < 1114112 then chr(rank) end collate "C" as letter,
    item_id, segment_id, {{ "segment, " if run.segmented }}item
from (
    select *, {{ db.integer("case when n < 55296 then n else n + 2048 end") }} as rank
    from (
        select *, 127 + row_number() over (order by line_count desc, item_id) as n
        from {{ table("codes") }}
        where fate = 'kept'
    ) as numbered
) as ranked
