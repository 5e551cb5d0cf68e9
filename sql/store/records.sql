-- A row: the last entry of a run that has not been dropped.
select {{ fields | join(", ") }}
from (
    select entries.*, row_number() over (partition by run_id order by entry desc, status desc) as age
    from {{ catalogue }} as entries
) as entries
where age = 1 and status <> 'dropped'
order by entry, run_id
