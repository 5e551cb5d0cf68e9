{% from "branches.sql" import branched, chunk_falls_to %}
-- The lines for a Python counter, with no join and no grouping: it codes integer items itself.
{% if db.packs_lines %}
{% call(branch) branched(branches) %}
select baskets, {{ "array_replace(items, null, '%s') as " % missing if run.line_count < run.keyed_lines }}items
from {{ table("lines") }}
where {{ chunk_falls_to(branch, branches) }}
{% endcall %}
{% else %}
select basket, coalesce(item, {{ missing }}) as item
from {{ table("lines") }}
where basket is not null
{% endif %}
