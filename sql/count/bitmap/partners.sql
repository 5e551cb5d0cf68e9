-- A row: a frequent pair that some candidate holds. Its rarer item is the anchor, and the other
-- gets a place among that anchor's partners. Rare anchors keep the lists of partners short.
with rarity as (
    {% if db.packs_lines %}
    select item_id, -rank as anchor from {{ table("frequent_ranks") }}
    {% else %}
    select item1 as item_id, {{ db.integer("row_number() over (order by support_count, item1)") }} as anchor
    from {{ table("l", 1) }}
    {% endif %}
),
pair as (
    select
        l.itemset_id, l.item1, l.item2,
        {{ db.least("x.anchor", "y.anchor") }} as anchor,
        {{ db.greatest("x.anchor", "y.anchor") }} as partner
    from {{ table("l", 2) }} as l
    join rarity as x on x.item_id = l.item1
    join rarity as y on y.item_id = l.item2
    where l.itemset_id in ({{ numbered("select without# from " ~ table("c", 3), 3, " union ") }})
)
select pair.*, row_number() over (partition by anchor order by itemset_id) - 1 as place
from pair
