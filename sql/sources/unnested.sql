-- An element of a row's array. A row whose array is empty gives one NULL, so its basket counts.
select
    {{ carried | join(", ") }},
    unnest(case when array_length(items, 1) > 0 then items else array_append(items, null) end) as item
from (
{{ rows }}
) as packed
