{% from "macros.sql" import widened with context %}
-- A row: a line of the run's copy of the source, however that is stored.
{% set stored = table("lines" if "lines" in run.tables else "no_lines") %}
{% if db.packs_lines %}
select
    {{ widened("unnest(baskets)", run.basket_kind) }} as basket,
    {{ "unnest(segments) as segment, " if run.segmented }}{{ widened("unnest(items)", run.item_kind) }} as item
    {{- ", unnest(line_values) as value" if valued is defined }}
from {{ stored }}
{% if chunks is defined and chunks %}
where {{ chunks }}
{% endif %}
{% else %}
select * from {{ stored }}
{% endif %}
