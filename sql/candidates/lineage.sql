-- A row: a frequent item with a frequent ancestor of its own. No itemset may hold both, and
-- keeping the pair out of L2 lets the prune step see to the larger ones.
select {{ db.least("x.item_id", "y.item_id") }} as item1, {{ db.greatest("x.item_id", "y.item_id") }} as item2
from {{ table("items") }} as x
join {{ table("ancestors") }} as a on a.item = x.item
join {{ table("items") }} as y on y.item = a.ancestor and y.segment_id = x.segment_id
where x.support_count >= x.min_count and y.support_count >= y.min_count
