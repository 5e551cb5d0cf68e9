-- R1. A row: an item in a basket, once.
select distinct basket_id, item_id{{ ", basket" if settings.keep == "all" }}
from {{ subquery("prepare/numbered") }} as line
where item_id > 0
