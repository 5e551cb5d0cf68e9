-- A row: a frequent {{ k - 1 }}-itemset p, and a later item that may extend it. That item must extend both
-- p's prefix and p without its first item, so it is taken from whichever has fewer extensions.
-- The join step always takes the prefix, which gives the same candidates from more rows.
{% set fan_out %}(select without{{ k - 1 }} as prefix, count(*) as n from {{ table("l", k - 1) }} group by without{{ k - 1 }}){% endset %}
select
    {{ numbered("p.item#", k - 1) }}, e.item{{ k - 1 }} as item{{ k }},
    {{ numbered("p.without# as p_without#", k - 1) }},
    p.itemset_id as without{{ k }}
from (
    select l.*, case when x.n < y.n then x.prefix else y.prefix end as narrower
    from {{ table("l", k - 1) }} as l
    join {{ fan_out }} as x on x.prefix = l.without1
    join {{ fan_out }} as y on y.prefix = l.without{{ k - 1 }}
) as p
{{ db.join_in_order }} {{ table("l", k - 1) }} as e on e.without{{ k - 1 }} = p.narrower and e.item{{ k - 1 }} > p.item{{ k - 1 }}
