-- A row: a frequent item, its rank and its letter.
select r.rank, r.letter, r.item_id, r.segment_id
from {{ table("ranks") }} as r
join {{ table("l", 1) }} as l on l.item1 = r.item_id
