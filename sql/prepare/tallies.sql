{% from "branches.sql" import branched, chunk_falls_to %}
{% from "macros.sql" import widened with context %}
-- A row: an item of a packed copy, and some of its lines with a key or those without. A chunk is
-- NULL just where its keys are, so they need no unpacking.
{% set segment = "segment, " if run.segmented %}
{% macro tally(counts, chunks) -%}
select {{ segment }}{{ widened("item", run.item_kind) }} as item, {{ counts }}
from (
    select {{ "unnest(segments) as segment, " if run.segmented }}unnest(items) as item
    from {{ table("lines") }}
    where {{ chunks }}
) as line
group by {{ segment }}line.item
{%- endmacro %}
{% call(branch) branched(branches) %}
{{ tally(db.integer("count(*)") ~ " as keyed, 0 as keyless", chunk_falls_to(branch, branches)) }}
{% endcall %}
{# Only parts of the same types are run side by side. #}
union all
{{ tally("0, " ~ db.integer("count(*)"), "chunk is null") }}
