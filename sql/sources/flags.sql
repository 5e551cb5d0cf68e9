-- A cell of a one-hot table that does not plainly say no. A row without any keeps its first cell,
-- so that its basket counts. However wide the table, each test is written and planned once.
select {{ carried | join(", ") }}, name, lower(trim(cell)) as cell
from (
    select {{ carried | join(", ") }}, is_empty, unnest(array[{{ names }}]) as name, unnest(cells) as cell
    from (
        select *, cells <@ array[{{ no }}] as is_empty
        from (
{{ rows }}
        ) as listed
    ) as judged
) as unnested
where (cell <> '0' or is_empty) -- implied by the next test, and far cheaper
    and (cell not in ({{ no }}) or (is_empty and name = {{ first }}))
