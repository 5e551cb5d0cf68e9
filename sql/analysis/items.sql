-- A row: an item of a segment, frequent or not.
select item_id, segment, item, {{ db.text("item", run.item_kind) }} as spelt, label, support_count
from {{ table("items") }}
{% if segment %}
where segment_id = {{ segment.id }}
{% endif %}
order by item_id
