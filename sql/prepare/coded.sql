-- A row: a line that has a key, with its item's id. That is 0 where it has no item to count.
select line.*, coalesce(code.item_id, 0) as item_id
from {{ subquery("prepare/lines", chunks=chunks | default(none), **({"valued": true} if valued is defined else {})) }} as line
left join {{ table("codes") }} as code
    on code.item = line.item{{ " and code.segment = line.segment" if run.segmented }} and code.fate = 'kept'
where line.basket is not null
