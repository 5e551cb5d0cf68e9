-- C{{ k }}, with no join and prune. A row: a frequent itemset and a later item that occur together.
select without{{ k }}, item{{ k }}, {{ db.integer("count(*)") }} as support_count
from {{ subquery("count/on_the_fly/extensions", k=k, **({"part": part} if part is defined else {})) }} as extension
group by without{{ k }}, item{{ k }}
