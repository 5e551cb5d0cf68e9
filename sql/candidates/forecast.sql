-- One row: the size of the join that L{{ k }} would give, the sum of its counts, and its last id.
select coalesce(sum({{ db.quotient("n * (n - 1)", 2) }}), 0), coalesce(sum(total), 0), coalesce(max(last_id), 0)
from (
    select count(*) as n, sum(support_count) as total, max(itemset_id) as last_id
    from {{ table("l", k) }}
    group by {{ "without%d" % k if k > 1 else "segment_id" }}
) as prefix
