{% from "macros.sql" import decode %}
-- R{{ k }}. A row: a basket, and a candidate that it holds.
select i1.segment, c.basket, {{ numbered("i#.item as item#", k) }}
from (
    {% if "r%d" % k not in run.tables %}
    select line.basket, {{ numbered("0 as item#", k) }}
    from {{ subquery("prepare/lines") }} as line
    where 1 = 0
    {% elif k == 1 %}
    select basket, item_id as item1 from {{ table("r", 1) }}
    {% elif k == 2 %}
    select r.basket, pair.item1, pair.item2
    from {{ subquery("count/basket_pairs") }} as pair
    join {{ table("r", 1) }} as r on r.basket_id = pair.basket_id and r.item_id = pair.item1
    {% if "lineage" in run.tables %}
    where not exists (
        select 1 from {{ table("lineage") }} as x where x.item1 = pair.item1 and x.item2 = pair.item2
    )
    {% endif %}
    {% elif run.on_the_fly %}
    select r1.basket, {{ numbered("p.item#", k - 1) }}, r.item{{ k }}
    from {{ subquery("count/on_the_fly/extensions", k=k) }} as r
    join {{ table("l", k - 1) }} as p on p.itemset_id = r.without{{ k }}
    join {{ table("r", 1) }} as r1 on r1.basket_id = r.basket_id and r1.item_id = p.item1
    {% else %}
    select r1.basket, {{ numbered("c.item#", k) }}
    from {{ table("r", k) }} as r
    join {{ table("c", k) }} as c on c.itemset_id = r.itemset_id
    join {{ table("r", 1) }} as r1 on r1.basket_id = r.basket_id and r1.item_id = c.item1
    {% endif %}
) as c
{{ decode(table("items"), "c", k) }}
