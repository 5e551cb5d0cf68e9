-- A row: the last entry of a run that has not been dropped.
select {{ fields | join(", ") }}
from {{ catalogue }}
where status <> 'dropped'
    and (run_id, entry) in (select run_id, max(entry) from {{ catalogue }} group by run_id)
order by entry, run_id
