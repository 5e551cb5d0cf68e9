{% from "macros.sql" import counts with context %}
-- L{{ k }}. A row: a candidate that has the minimum support.
{% macro enough(count) -%}
{% if run.segmented %}
join {{ table("items") }} as i on i.item_id = c.item1
where {{ count }} >= i.min_count
{%- else %}
where {{ count }} >= {{ run.min_count }}
{%- endif %}
{%- endmacro %}
{% if k == 1 %}
select item_id as itemset_id, item_id as item1, support_count, segment_id
from {{ table("items") }}
where support_count >= min_count
{% elif k == 2 %}
select
    {{ db.integer(run.item_ids ~ " + row_number() over (order by c.item1, c.item2)") }} as itemset_id,
    c.item1,
    c.item2,
    c.item2 as without1,
    c.item1 as without2,
    c.support_count
from {{ counts(2) }} as c
{{ enough("c.support_count") }}
    {% if "lineage" in run.tables %}
    and not exists (
        select 1 from {{ table("lineage") }} as x where x.item1 = c.item1 and x.item2 = c.item2
    )
    {% endif %}
{% else %}
select c.*, n.support_count
from {{ table("c", k) }} as c
join {{ table("counts", k) }} as n on n.itemset_id = c.itemset_id
{{ enough("n.support_count") }}
{% endif %}
