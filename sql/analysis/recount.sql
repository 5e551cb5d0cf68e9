-- A row: a line to count in, as two numbers, in the order of the baskets.
select dense_rank() over (order by {{ "segment, " if run.segmented }}basket) - 1 as basket_id, item_id
from {{ subquery("analysis/lines", ids=ids) }} as line
order by basket_id
