-- A row: an item, and the number of baskets that hold it.
select item_id as itemset_id, {{ db.integer("count(*)") }} as support_count
from {{ table("r", 1) }}
group by item_id
