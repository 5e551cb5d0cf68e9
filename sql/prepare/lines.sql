-- A row: a line of the run's copy of the source, however that is stored.
{% set stored = table("lines" if "lines" in run.tables else "no_lines") %}
{% if db.packs_lines %}
{% macro unpacked(array, kind) -%}
{# A replaced view cannot change a column's type, so all integers show as one. #}
{{ db.bigint("unnest(%s)" % array) if kind == "integer" else "unnest(%s)" % array }}
{%- endmacro %}
select
    {# A chunk is NULL just where its keys are, which is all that some readers ask of a key. #}
    {{ "chunk" if any_key is defined else unpacked("baskets", run.basket_kind) }} as basket,
    {{ "unnest(segments) as segment, " if run.segmented }}{{ unpacked("items", run.item_kind) }} as item
    {{- ", unnest(line_values) as value" if valued is defined }}
from {{ stored }}
{% else %}
select * from {{ stored }}
{% endif %}
