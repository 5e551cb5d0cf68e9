-- One row: the number of pairs that occur.
select coalesce(sum(cardinality(partners)), 0) from {{ table("ranked_pairs") }}
