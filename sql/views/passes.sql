-- A row: a pass. `cut_short` marks one that --max-len made the last, so larger itemsets may exist.
select
    k, method, joined, pruned, candidates, frequent, seconds,
    k = {{ run.passes | length }} and {{ run.joins }} > 0 as cut_short
from {{ table("passes") }}
