-- A row: an item that was left out, as text.
select distinct {{ db.text("item", run.item_kind) }} from {{ table("codes") }} where fate = 'excluded'
