-- A row: a frequent pair with lift above 1, in one direction. For one item, the order of the
-- counts is the order of the confidences; a tie goes to the higher lift.
select
    x.segment,
    x.item,
    y.item as related_item,
    row_number() over (
        partition by x.item_id, x.item, x.segment order by pair.support_count desc, y.support_count, y.item_id
    ) as {{ db.quote("rank") }},
    {{ db.bigint("pair.support_count") }} as support_count,
    {{ db.ratio("pair.support_count", "x.support_count") }} as confidence,
    {{ db.ratio("pair.support_count * x.baskets", db.bigint("x.support_count") ~ " * y.support_count") }} as lift,
    x.label,
    y.label as related_label
from (
    select item1, item2, support_count from {{ table("l", 2) }} as l
    union all
    select item2, item1, support_count from {{ table("l", 2) }} as l
) as pair
join {{ table("items") }} as x on x.item_id = pair.item1
join {{ table("items") }} as y on y.item_id = pair.item2
where pair.support_count * x.baskets > {{ db.bigint("x.support_count") }} * y.support_count
