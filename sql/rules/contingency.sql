-- A row: the counts of a 2 x 2 table that some rule has. Without a lift above 1, its
-- p-value is at least a half, which no level allows.
select distinct r.segment_id, r.support_count, r.antecedent_count, r.consequent_count, s.baskets
from {{ subquery("rules/all") }} as r
join {{ table("segments") }} as s on s.segment_id = r.segment_id
where r.support_count * s.baskets > {{ db.bigint("r.antecedent_count") }} * r.consequent_count
