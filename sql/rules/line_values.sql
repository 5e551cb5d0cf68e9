-- A row: a frequent item in a basket, with the value of all its lines there.
select basket_id, item_id, coalesce(sum(value), 0) as value
from {{ subquery("prepare/numbered", valued=true) }} as line
where item_id in (select item1 from {{ table("l", 1) }})
group by basket_id, item_id
