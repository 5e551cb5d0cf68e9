-- A row: a rule that no more general rule is as confident as.
select r.*
from {{ subquery("views/rules", ids=ids) }} as r
join {{ subquery("views/parts/non_redundant") }} as kept
    on kept.itemset_id = r.itemset_id and kept.consequent_id = r.consequent_id
