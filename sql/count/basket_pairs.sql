-- A row: two frequent items in one basket.
select a.basket_id, a.item_id as item1, b.item_id as item2
from {{ table("frequent_lines") }} as a
join {{ table("frequent_lines") }} as b on b.basket_id = a.basket_id and a.item_id < b.item_id
