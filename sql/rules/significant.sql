-- A row: a rule whose p-value is within the level for rules of its size.
select r.*, p.p_value
from {{ subquery("rules/all") }} as r
join {{ table("p_values") }} as p
    on p.segment_id = r.segment_id and p.support_count = r.support_count
    and p.antecedent_count = r.antecedent_count and p.consequent_count = r.consequent_count
join {{ table("itemsets") }} as x on x.itemset_id = r.itemset_id
join {{ table("levels") }} as allowed on allowed.segment_id = r.segment_id and allowed.size = x.size
where p.p_value <= allowed.critical
