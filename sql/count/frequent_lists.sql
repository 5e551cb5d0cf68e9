-- A row: a basket, with its frequent items in order.
select basket_id, {{ db.sorted_list("item_id") }} as items
from {{ subquery("count/frequent_lines") }} as line
group by basket_id
having count(*) > 1
