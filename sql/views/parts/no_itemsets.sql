-- No rows: stands in for a table of a pass that the run does not hold.
select
    item_id as itemset_id, support_count, segment_id, item_id, item_id as basket_id,
    {{ numbered("item_id as item#, item_id as without#", k) }}
from {{ table("items") }}
where 1 = 0
