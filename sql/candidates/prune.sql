-- The prune step. A row: a candidate, that is, a result of the join with every subset frequent.
select *
from {{ subquery("candidates/subsets", k=k) }} as c
where {{ numbered("without# is not null", k - 2, " and ") }}
