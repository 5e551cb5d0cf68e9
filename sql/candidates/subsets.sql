-- A row: a result of the join, with the id of each of its {{ k - 1 }}-subsets, or NULL for one that is
-- not frequent. The two that it was joined from need no search. Any other is found by its
-- prefix, which is a subset of p, and its last item.
select
    {{ numbered("c.item#", k) }},
    {% for n in range(1, k - 1) %}
    s{{ n }}.itemset_id as without{{ n }},
    {% endfor %}
    c.without{{ k - 1 }},
    c.without{{ k }}
from {{ subquery("candidates/join", k=k) }} as c
{% for n in range(1, k - 1) %}
left join {{ table("l", k - 1) }} as s{{ n }}
    on s{{ n }}.without{{ k - 1 }} = c.p_without{{ n }} and s{{ n }}.item{{ k - 1 }} = c.item{{ k }}
{% endfor %}
