-- A row: a frequent pair with lift above 1, in one direction. For one item, the order of the
-- counts is the order of the confidences; a tie goes to the rarer partner, whose lift is higher.
{# One number to sort by lets an engine keep each item's top few without sorting the rest. #}
{% set rank = db.quote("rank") %}
select
    pair.segment,
    pair.item,
    y.item as related_item,
    pair.{{ rank }},
    pair.support_count,
    {{ db.ratio("pair.support_count", "x.support_count") }} as confidence,
    {{ db.ratio("pair.support_count * x.baskets", db.bigint("x.support_count") ~ " * y.support_count") }} as lift,
    x.label,
    y.label as related_label
from (
    select
        x.segment, x.item, l.item1, l.item2,
        {{ db.bigint("l.support_count") }} as support_count,
        row_number() over (
            partition by l.item1, x.item, x.segment
            order by y.rarity - {{ db.bigint("l.support_count") }} * ({{ run.item_ids }} + 1)
        ) as {{ rank }}
    from (
        select item1, item2, support_count from {{ table("l", 2) }} as l
        union all
        select item2, item1, support_count from {{ table("l", 2) }} as l
    ) as l
    join {{ table("items") }} as x on x.item_id = l.item1
    join (
        select item_id, support_count, {{ db.bigint("row_number() over (order by support_count, item_id)") }} as rarity
        from {{ table("items") }}
    ) as y on y.item_id = l.item2
    where l.support_count * x.baskets > {{ db.bigint("x.support_count") }} * y.support_count
) as pair
join {{ table("items") }} as x on x.item_id = pair.item1
join {{ table("items") }} as y on y.item_id = pair.item2
