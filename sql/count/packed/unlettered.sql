-- One row: the number of frequent items that have no letter.
select count(*) from {{ table("frequent_ranks") }} where letter is null
