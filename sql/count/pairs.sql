-- C2. A row: a pair of frequent items that occurs. The rest of L1 x L1 is never built.
select
    {% for item in ("item1", "item2") %}
    {{ db.bounded(item, "(%s + 1)" % run.item_ids) }} as {{ item }},
    {% endfor %}
    {{ db.integer("count(*)") }} as support_count
from {{ subquery("count/basket_pairs") }} as pair
{% if part is defined %}
where item1 % 64 between {{ part[0] }} and {{ part[1] }}
{% endif %}
group by 1, 2
