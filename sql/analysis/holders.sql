-- A row: one of the first baskets that hold all the items `ids`.
select basket
from {{ subquery("analysis/lines", ids=ids) }} as line
group by basket
having count(distinct item_id) = {{ ids | length }}
order by basket
limit {{ most }}
