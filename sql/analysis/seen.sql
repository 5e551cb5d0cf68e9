-- A row: an item that a basket of the copy holds, even one that was excluded.
{% set spelt = db.text("code.item", run.item_kind) %}
select
    code.item_id,
    {{ "case when code.segment <> '' then substr(code.segment, 2) end" if run.segmented else "null" }} as segment,
    {{ spelt }} as spelt,
    {{ "coalesce(named.label, %s)" % spelt if "labels" in run.tables else spelt }} as label,
    code.fate
from {{ table("codes") }} as code
{% if "labels" in run.tables %}
left join {{ table("labels") }} as named on named.item = {{ spelt }}
{% endif %}
where code.item is not null and code.line_count > 0
