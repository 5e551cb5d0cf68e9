-- A row: a basket that has a frequent item, with a number from 1 up as its TID.
select {{ db.integer("row_number() over (order by basket_id)") }} as tid, basket_id
from (select distinct basket_id from {{ table("frequent_lines") }}) as basket
