-- A row: an item of a segment, with its count. This is C1, and the key to every other table's ids.
{% set text = db.text("code.item", run.item_kind) %}
select
    code.item_id,
    code.item,
    {{ "coalesce(named.label, %s)" % text if "labels" in run.tables else text }} as label,
    counted.support_count,
    s.segment_id,
    s.segment,
    s.baskets,
    s.min_count
from {{ table("codes") }} as code
join {{ table("counts", 1) }} as counted on counted.itemset_id = code.item_id
join {{ table("segments") }} as s on s.segment_id = code.segment_id
{% if "labels" in run.tables %}
left join {{ table("labels") }} as named on named.item = {{ text }}
{% endif %}
