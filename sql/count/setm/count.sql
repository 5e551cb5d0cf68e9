-- A row: a candidate that occurs, and the number of baskets that hold it.
select itemset_id, {{ db.integer("count(*)") }} as support_count
from {{ table("r", k) }}
group by itemset_id
