-- A row: what became of some of the source's rows.
select fate, sum(line_count), sum(keyless_count), max({{ db.length(db.text("item", run.item_kind)) }})
from {{ table("codes") }}
group by fate
