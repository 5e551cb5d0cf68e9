-- The prune step. A row: a candidate, that is, a result of the join with every subset frequent.
select *
from {{ subquery("candidates/subsets", k=k) }} as c
-- As a CASE, so that planners keep the look-ups in their order and do not try every other.
where case when {{ numbered("without# is not null", k - 2, " and ") }} then 1 else 0 end = 1
