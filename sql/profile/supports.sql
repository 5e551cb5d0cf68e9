-- A row: a number of baskets, and how many items are in just so many.
select baskets, count(*) from {{ table("items") }} as i group by baskets
