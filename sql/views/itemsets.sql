-- A row: a frequent itemset of any size. A listing asks for ids in place of the text.
select
    {{ db.bigint("itemset_id") }} as itemset_id,
    segment,
    items,
    size,
    {{ db.bigint("support_count") }} as support_count,
    {{ db.ratio("support_count", "baskets") }} as support
from {{ subquery("views/parts/named", k=run.longest, ids=ids) }} as x
