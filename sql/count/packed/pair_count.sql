-- One row: the number of pairs that occur.
select coalesce(sum(length(partners)), 0) from {{ table("spelt_pairs") }}
