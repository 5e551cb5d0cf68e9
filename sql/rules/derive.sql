{% from "macros.sql" import confident %}
-- A row: a rule A -> X - A with {{ m }} on its right that has the minimum confidence.
{% if m == 1 %}
select
    move.itemset_id,
    move.subset_id as antecedent_id,
    move.item_id as consequent_id,
    move.support_count,
    move.subset_count as antecedent_count,
    consequent.support_count as consequent_count,
    consequent.segment_id
from {{ moves }} as move
join {{ table("l", 1) }} as consequent on consequent.itemset_id = move.item_id
where {{ confident(db, "move.support_count", "move.subset_count", confidence) }}
{% else %}
-- Moving an item to the right can only lower the confidence, so only rules that hold are
-- extended, each by the items after its last.
select
    r.itemset_id,
    move.subset_id as antecedent_id,
    consequent.itemset_id as consequent_id,
    r.support_count,
    move.subset_count as antecedent_count,
    consequent.support_count as consequent_count,
    r.segment_id
from {{ table("rules", m - 1) }} as r
join {{ moves }} as move on move.itemset_id = r.antecedent_id
join {{ table("l", m) }} as consequent
    on consequent.without{{ m }} = r.consequent_id and consequent.item{{ m }} = move.item_id
where {{ confident(db, "r.support_count", "move.subset_count", confidence) }}
{% endif %}
