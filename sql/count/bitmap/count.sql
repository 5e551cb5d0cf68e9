-- A row: a candidate that occurs, and the number of baskets whose mask covers its own.
select c.itemset_id, {{ db.integer("sum(b.weight)") }} as support_count
from {{ table("masks", k) }} as c
join {{ table("projected") }} as b on b.anchor = c.anchor
where {{ numbered(db.common_bits("b.word#", "c.word#") ~ " = c.word#", words, " and ") }}
group by c.itemset_id
