{% from "macros.sql" import lifted %}
-- A row: a rule that has the minimum lift, and only allowed items on its left.
select r.*
from {{ subquery("rules/all") }} as r
join {{ table("segments") }} as s on s.segment_id = r.segment_id
where 1 = 1
    {% if min_lift %}
    and {{ lifted(db, "r", "s.baskets", min_lift) }}
    {% endif %}
    {% if barred %}
    and not exists (select 1 from {{ table("barred") }} as b where b.itemset_id = r.antecedent_id)
    {% endif %}
