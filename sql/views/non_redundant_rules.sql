-- A row: a rule that no more general rule is as confident as.
select r.*
from {{ subquery("views/rules", ids=ids) }} as r
join (select distinct sides from {{ subquery("views/parts/non_redundant") }} as r) as kept
    on kept.sides = r.antecedent_id * {{ run.id_stride }} + r.consequent_id
