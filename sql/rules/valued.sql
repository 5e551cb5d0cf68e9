-- A row: a rule, with the value of each of its sides in the baskets that hold both.
{% set columns = "r.itemset_id, r.antecedent_id, r.consequent_id, r.support_count, r.antecedent_count, r.consequent_count, r.segment_id" ~ (", r.p_value" if settings.alpha else "") %}
{% set on_right = "v.item_id in (%s)" % numbered("c.item#", run.longest_consequent) %}
select
    {{ columns }},
    sum(case when {{ on_right }} then 0 else v.value end) as antecedent_value,
    sum(case when {{ on_right }} then v.value else 0 end) as consequent_value
from {{ subquery("rules/all") }} as r
join {{ table("itemsets") }} as c on c.itemset_id = r.consequent_id
join {{ table("item_values") }} as v on v.itemset_id = r.itemset_id
group by {{ columns }}
