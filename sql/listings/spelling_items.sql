-- A row: a frequent item, as listings show it.
select item_id, {{ "label" if "labels" in run.tables else "item" }} as item
from {{ table("items") }}
where support_count >= min_count
order by item_id
