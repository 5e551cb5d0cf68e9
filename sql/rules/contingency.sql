-- A row: the counts of a 2 × 2 table that some rule has.
select distinct r.segment_id, r.support_count, r.antecedent_count, r.consequent_count, s.baskets
from {{ subquery("rules/all") }} as r
join {{ table("segments") }} as s on s.segment_id = r.segment_id
