{% from "branches.sql" import branched, chunk_falls_to %}
-- A row: the ids of a basket's items, for a Python counter.
{% macro grouped(lines) -%}
select {{ db.gather("item_id") }} as items
from {{ lines }} as line
group by {{ "segment, " if run.segmented }}basket
{%- endmacro %}
{% if branches > 1 %}
{% call(branch) branched(branches) %}
{{ grouped(subquery("prepare/coded", chunks=chunk_falls_to(branch, branches))) }}
{% endcall %}
{% else %}
{{ grouped(subquery("prepare/coded")) }}
{% endif %}
