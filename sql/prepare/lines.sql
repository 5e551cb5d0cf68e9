-- A row: a line of the run's copy of the source, however that is stored.
{% set stored = table("lines" if "lines" in run.tables else "no_lines") %}
{% if db.packs_baskets %}
select
    basket_id, basket, {{ "segment, " if run.segmented }}unnest(items) as item
    {{- ", unnest(line_values) as value" if valued is defined }}
from {{ stored }}
{% else %}
select * from {{ stored }}
{% endif %}
