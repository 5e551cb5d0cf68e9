{% from "macros.sql" import widened with context %}
-- A row: an item of a packed copy, and its lines with a key or those without. A chunk is NULL just
-- where its keys are, so they need no unpacking.
{% set segment = "segment, " if run.segmented %}
{% for counts, chunk in (("count(*) as keyed, 0 as keyless", "not null"), ("0, count(*)", "null")) %}
{{ "union all\n" if not loop.first }}select {{ segment }}{{ widened("item", run.item_kind) }} as item, {{ counts }}
from (
    select {{ "unnest(segments) as segment, " if run.segmented }}unnest(items) as item
    from {{ table("lines") }}
    where chunk is {{ chunk }}
) as line
group by {{ segment }}line.item
{% endfor %}
