-- A row: a range of basket sizes that ends at a power of two, and the baskets in it.
select min(size), max(size), count(*)
from (select count(*) as size from {{ table("once") }} as line group by segment, basket) as basket
group by ceil(log2(size))
order by 1
