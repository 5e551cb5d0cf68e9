-- A row: an item, as text, and the commonest of its labels, without the spaces around it.
select item, label
from (
    select
        item,
        trim(pair.label) as label,
        row_number() over (partition by item order by count(*) desc, trim(pair.label)) as place
    from (
{{ pairs }}
    ) as pair
    group by item, trim(pair.label)
) as ranked
where place = 1
