-- A row: the ids of a basket's items, for a Python counter.
select {{ db.gather("item_id") }} as items
from {{ subquery("prepare/coded") }} as line
group by {{ "segment, " if run.segmented }}basket
