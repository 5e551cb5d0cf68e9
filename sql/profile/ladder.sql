-- One row. For each minimum count: the frequent items, and the pairs of them within baskets,
-- which is the work of pass 2.
select
{% for least in counts %}
    (select count(*) from items where baskets >= {{ least }}),
    coalesce(sum(frequent{{ loop.index }} * (frequent{{ loop.index }} - 1) // 2), 0){{ "," if not loop.last }}
{% endfor %}
from (
    select
{% for least in counts %}
        count_if(items.baskets >= {{ least }})::bigint as frequent{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
    from lines as line
    join items using (item)
    group by line.segment, line.basket
)
