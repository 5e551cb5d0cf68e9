-- The prune step. A row: a candidate, that is, a result of the join with every subset frequent.
select *
from {{ subquery("candidates/subsets", k=k) }} as c
-- Ids start at 1. Told `is not null`, planners reorder the look-ups, at up to ten times the cost.
where {{ db.least(numbered("coalesce(without#, 0)", k - 2), "item1") }} > 0
