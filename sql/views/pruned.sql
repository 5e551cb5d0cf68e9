{% from "macros.sql" import decode %}
-- A row: a result of the join that the prune step removed, found by doing both again.
-- `missing` is its first infrequent subset in item order: the one that lacks the latest item.
select
    i1.segment,
    {{ numbered("i#.item as item#", k) }},
{% if k == 2 %}
    nullif(i1.label, i1.label) as missing
from {{ table("lineage") if "lineage" in run.tables else subquery("views/parts/no_itemsets", k=2) }} as c
{{ decode(table("items"), "c", k) }}
{% else %}
    case
        {% for lacks in range(k - 2, 0, -1) %}
        {% set labels = [] %}
        {% for n in range(1, k + 1) if n != lacks %}
        {% set _ = labels.extend(["', '", "i%d.label" % n]) %}
        {% endfor %}
        when c.without{{ lacks }} is null then {{ db.concat(*labels[1:]) }}
        {% endfor %}
    end as missing
from {{ subquery("candidates/subsets", k=k) }} as c
{{ decode(table("items"), "c", k) }}
{# Told `is null`, a planner expects one row, and reads all the items for each. #}
{% set lacking = db.least(numbered("coalesce(c.without#, 0)", k - 2), "c.item1") ~ " < 1" %}
where {{ lacking if k <= run.passes | length and not run.on_the_fly else "1 = 0" }}
{% endif %}
