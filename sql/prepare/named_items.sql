-- A row: an item that --labels or --taxonomy has something on.
select i.item_id
from {{ table("items") }} as i
join {{ table(part) }} as given
    on given.item = {{ db.text("i.item", run.item_kind) if part == "labels" else "i.item" }}
