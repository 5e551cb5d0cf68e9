-- A row: a frequent item of the run, by the text that other baskets know it by.
select item_id, segment, {{ db.text("item", mined.contents.item_kind) }} as spelt
from {{ mined.table("items") }}
where support_count >= min_count
{% if segment %}
    and segment_id = {{ segment.id }}
{% endif %}
