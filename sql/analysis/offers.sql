{% from "macros.sql" import places, at_place %}
-- A row: an item on the right of a rule. `offer_id` is its rank among all of them, best first.
{% set k = mined.contents.longest_consequent %}
select
    row_number() over (
        order by confidence desc, size, lift desc, support_count desc, antecedent_id, consequent_id, item_id
    ) as offer_id,
    offer.*
from (
    select
        r.rule_id, r.antecedent_id, r.consequent_id, r.segment, c.size,
        {{ at_place("c", "item", k) }} as item_id,
        r.x as support_count,
        {{ db.ratio("r.x", "r.n") }} as support,
        {{ db.ratio("r.x", "r.a") }} as confidence,
        {{ db.ratio("r.x * r.n", "r.a * r.c") }} as lift
    from {{ mined.subquery("views/parts/rule_counts") }} as r
    join {{ mined.table("itemsets") }} as c on c.itemset_id = r.consequent_id
    join {{ places(k) }} on place.n <= c.size
) as offer
