{% from "branches.sql" import falls_to, branched %}
-- A row: a candidate that occurs, and the number of bits that its items have in common.
{% set key = "itemset_id" if k > 2 else "item1, item2" %}
select {{ key }}, {{ db.integer("sum(baskets)") }} as support_count
from (
{% call(branch) branched(branches) %}
select {{ key }}, sum(bit_count({{ numbered("b#.bits", k, " & ") }})) as baskets
from {{ table("c", k) if k > 2 else subquery("candidates/join", k=2) }} as c
{% for n in range(1, k + 1) %}
{# Left joins keep their order. Each side is trimmed first, since it is held in memory. #}
left join {{ table("bitsets") }} as b{{ n }}
    on b{{ n }}.item_id = c.item{{ n }}{{ " and b%d.block = b1.block" % n if n > 1 }} and {{ falls_to("b%d.block" % n, branch, branches) }}
    {% if k > 2 %}
    and b{{ n }}.item_id in (select item{{ n }} from {{ table("c", k) }})
    {% endif %}
{% endfor %}
group by {{ key }}
{% endcall %}
) as counted
where baskets > 0
group by {{ key }}
