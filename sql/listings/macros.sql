{# The parts that listings share. `wanted` holds the filters, and `view` names a view. #}

{# An item is named by its value, or by its label. #}
{% macro named(item, prefix="") -%}
({{ db.text(prefix ~ "item", run.item_kind) }} = {{ db.string(item) }}
{%- if "labels" in run.tables %} or {{ prefix }}label = {{ db.string(item) }}{% endif %})
{%- endmacro %}

{# DISTINCT makes one table of each condition, so that a planner has few join orders to try. #}
{% macro holding(column, items) -%}
{% for item in items %}
    and {{ column }} in (select itemset_id from (
        select distinct itemset_id from {{ view("itemset_items") }} as i where {{ named(item) }}
    ) as holders)
{% endfor %}
{%- endmacro %}

{% macro in_segments() -%}
{% if wanted.segment %}
    and coalesce(segment, '') in ({{ db.literals(wanted.segment) }})
{% endif %}
{%- endmacro %}

{# The first `most` rows of each group; all of them if `most` is not set. #}
{% macro firsts(rows, group, order, most) -%}
{% if most %}
select * from (
select listed.*, row_number() over (partition by {{ group }} order by {{ order }}) as place_in_{{ group }}
from (
{{ rows | trim }}
) as listed
) as ranked
where place_in_{{ group }} <= {{ most | int }}
{% else %}
{{ rows }}
{% endif %}
{%- endmacro %}

{# The rows whose score is as high as the `most`-th of their group's. Finding these by one number
   spares `firsts` a sort of every row. #}
{% macro contenders(rows, group, score, most) -%}
select listed.*
from (
{{ rows | trim }}
) as listed
join (
{% if most == 1 %}
select {{ group }} as grouped, max({{ score }}) as lowest from (
{{ rows | trim }}
) as listed
group by {{ group }}
{% else %}
select grouped, min(score) as lowest from (
{{ firsts("select %s as grouped, %s as score from (\n%s\n) as listed" % (group, score, rows | trim), "grouped", "score desc", most) | trim }}
) as best
group by grouped
{% endif %}
) as bar on bar.grouped = {{ group }} and {{ score }} >= bar.lowest
{%- endmacro %}

{# Without columns, the rows are only to be counted. `counted` adds their number to each. #}
{% macro ordered(rows, order) -%}
select {{ columns | map("quoted", db) | join(", ") if columns else "1 as one" }}
{{- ", count(*) over () as total_count" if counted }}
from (
{{ rows | trim }}
) as listed
{% if columns %}
order by {{ order }}
{% endif %}
{% if limit is not none %}
limit {{ limit }}
{% endif %}
{%- endmacro %}
