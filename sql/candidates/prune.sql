-- The prune step. A row: a candidate, that is, a result of the join with every subset frequent.
{# Where a few prefixes have very many extensions, most of the join is better never made. #}
{% set narrow = run.joins is number and run.joins > 50 * run.passes[-1].frequent %}
select *
from {{ subquery("candidates/subsets", k=k, narrow=narrow) }} as c
-- Ids start at 1. Told `is not null`, planners reorder the look-ups, at up to ten times the cost.
where {{ db.least(numbered("coalesce(without#, 0)", k - 1 if narrow else k - 2), "item1") }} > 0
