-- A cell of a one-hot table. Its item is the column's name if it says yes or is above zero.
select
    {{ carried | join(", ") }},
    case
        when cell is null or cell in ({{ no }}) then null
        when cell in ({{ yes }}) then name
        else case sign({{ quantity }})
            when 1 then name
            when 0 then null
            when -1 then null
            else {{ fault }}
        end
    end as item
from (
{{ cells }}
) as cells
