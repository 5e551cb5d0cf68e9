{% from "macros.sql" import places, at_place %}
-- A row: an item of a frequent itemset, and the subset that is left without it, if any.
select
    x.itemset_id,
    x.size,
    x.support_count,
    {{ at_place("x", "item", run.longest) }} as item_id,
    {{ at_place("x", "without", run.longest) }} as subset_id
from {{ table("itemsets") }} as x
join {{ places(run.longest) }} on place.n <= x.size
