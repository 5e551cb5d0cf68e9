-- C-bar(1), for a range of TIDs. A row: a basket, and a frequent item that it holds.
select basket.tid, line.item_id
from {{ table("tids") }} as basket
{{ db.join_in_order }} {{ table("frequent_lines") }} as line on line.basket_id = basket.basket_id
where basket.tid >= {{ first }} and basket.tid < {{ first + size }}
order by basket.tid
