{% from "macros.sql" import counts, decode with context %}
-- C{{ k }}. A row: a candidate {{ "made on the fly" if run.on_the_fly else "after join and prune" }}.
{% set extended = run.on_the_fly and k > 2 %}
{% set count = "c.support_count" if k == 1 or run.on_the_fly else "coalesce(n.support_count, 0)" %}
select
    i1.segment,
    {{ numbered("i#.item as item#", k) }},
    {{ db.bigint(count) }} as support_count,
    {{ "l.itemset_id is not null" if extended else count ~ " >= i1.min_count" }} as frequent
{% if k == 1 %}
from (select item_id as item1, support_count from {{ table("items") }}) as c
{% elif extended %}
from {{ subquery("candidates/extended", k=k) }} as c
left join {{ table("l", k) }} as l on l.without{{ k }} = c.without{{ k }} and l.item{{ k }} = c.item{{ k }}
{% elif run.on_the_fly %}
from {{ counts(2) }} as c
{% elif k == 2 %}
from {{ subquery("candidates/join", k=2) }} as c
left join {{ counts(2) }} as n on n.item1 = c.item1 and n.item2 = c.item2
{% else %}
from {{ table("c", k) }} as c
left join {{ table("counts", k) }} as n on n.itemset_id = c.itemset_id
{% endif %}
{{ decode(table("items"), "c", k) }}
{% if k > 1 and "counts%d" % k not in run.tables and not (k == 2 and run.packs_pairs) %}
where 1 = 0
{% elif k == 2 and "lineage" in run.tables %}
where not exists (
    select 1 from {{ table("lineage") }} as x where x.item1 = c.item1 and x.item2 = c.item2
)
{% endif %}
