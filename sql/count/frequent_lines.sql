-- A row: a frequent item in a basket.
select r.basket_id, r.item_id
from {{ table("r", 1) }} as r
join {{ table("l", 1) }} as l on l.item1 = r.item_id
