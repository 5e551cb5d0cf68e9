-- A row: the lines of some whole baskets, in parallel arrays, which are written and read several
-- times faster than a row for each line. Chunks are small, so that grouping can spill to disk.
{% set arrays = [("segments", "segment")] * run.segmented + [("line_values", "value")] * valued + [("baskets", "basket"), ("items", "item")] %}
{% macro packed(source) -%}
select
    {{ "basket / 32" if run.basket_kind == "integer" else "basket" }} as chunk,
    {% for array, column in arrays %}
    array_agg({{ column }}) as {{ array }}{{ "," if not loop.last }}
    {% endfor %}
from (
{{ source }}
) as line
group by 1
{%- endmacro %}
{% if sources | length == 1 %}
{{ packed(sources[0]) }}
{% else %}
-- Each branch packs its own stretch of the table. A chunk is then put together from its pieces.
select
    chunk,
    {% for array, _ in arrays %}
    {{ numbered("max(%s) filter (where branch = #)" % array, sources | length, " || ") }} as {{ array }}{{ "," if not loop.last }}
    {% endfor %}
from (
{% for source in sources %}
{{ "union all\n" if not loop.first }}select {{ loop.index }} as branch, * from (
{{ packed(source) }}
) as piece
{% endfor %}
) as pieces
group by chunk
{% endif %}
