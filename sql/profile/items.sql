-- A row: an item, and the baskets that hold it.
select item, count(*) as baskets
from {{ table("once") }} as line
group by item
