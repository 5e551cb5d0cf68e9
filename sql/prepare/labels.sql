-- A row: an item, as text, and the commonest of its labels.
select item, label
from (
    select item, label, row_number() over (partition by item order by count(*) desc, label) as place
    from (
{{ pairs }}
    ) as pair
    group by item, label
) as ranked
where place = 1
