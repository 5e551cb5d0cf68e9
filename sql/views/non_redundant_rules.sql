-- A row: a rule that no more general rule is as confident as.
select r.*
from {{ subquery("views/rules", ids=ids) }} as r
join {{ subquery("views/parts/non_redundant") }} as kept on kept.rule_id = r.rule_id
