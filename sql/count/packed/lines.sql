-- One row: the number of lines, without their repeats.
select coalesce(sum(cardinality(ranks)), 0) from {{ table("lists") }}
