-- One row. For each minimum count: the pairs of frequent items within baskets, which is the work
-- of pass 2.
select
{% for least in counts %}
    coalesce(sum({{ db.quotient("frequent%d * (frequent%d - 1)" % (loop.index, loop.index), 2) }}), 0){{ "," if not loop.last }}
{% endfor %}
from (
    select
{% for least in counts %}
        {{ db.bigint("count_if(i.baskets >= %d)" % least) }} as frequent{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
    from {{ table("once") }} as line
    join {{ table("items") }} as i on i.item = line.item
    group by line.segment, line.basket
) as basket
