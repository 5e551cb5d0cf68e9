-- A row: a pass.
select k, method, joined, pruned, candidates, frequent, seconds from {{ table("passes") }}
