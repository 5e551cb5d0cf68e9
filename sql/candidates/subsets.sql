-- A row: a result of the join, with the id of each of its {{ k - 1 }}-subsets, or NULL for one that is
-- not frequent. Those that it was made from need no search. Any other is found by its
-- prefix, which is a subset of p, and its last item.
{% set narrow = narrow is defined and narrow %}
{% set searched = k - 1 if narrow else k - 2 %}
select
    {{ numbered("c.item#", k) }},
    {% for n in range(1, k + 1) %}
    {{ "s%d.itemset_id as " % n if n <= searched else "c." }}without{{ n }}{{ "," if n < k }}
    {% endfor %}
from {{ subquery("candidates/extensions" if narrow else "candidates/join", k=k) }} as c
{% for n in range(1, searched + 1) %}
left join {{ table("l", k - 1) }} as s{{ n }}
    on s{{ n }}.without{{ k - 1 }} = c.p_without{{ n }} and s{{ n }}.item{{ k - 1 }} = c.item{{ k }}
{% endfor %}
