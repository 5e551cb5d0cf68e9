-- A row: a line as one word, with a hash of its basket's key above the bits of its item's id.
select {{ db.hash_above("segment, basket" if run.segmented else "basket", "item_id", bits) }} as word
from {{ subquery("prepare/coded") }} as line
