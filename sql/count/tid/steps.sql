-- One row: the extensions that AprioriTid would test to make C-bar(2) and C-bar(3).
-- An itemset is tested in each basket that holds its first generator.
select sum(support_count)
from (
    {% for k, part in ((2, "l"), (3, "c")) %}
    {{ "union all " if not loop.first }}select generator.support_count
    from {{ table(part, k) }} as c
    join {{ table("l", k - 1) }} as generator on generator.itemset_id = c.without{{ k }}
    {% endfor %}
) as tested
