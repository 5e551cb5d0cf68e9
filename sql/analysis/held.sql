-- A row: a frequent item of the run in a basket that is to be scored, once.
select distinct line.basket_id, line.basket, known.mined_id as item_id
from {{ subquery("prepare/numbered") }} as line
join {{ table("known") }} as known on known.item_id = line.item_id
