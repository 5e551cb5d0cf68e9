-- A row: a column of the sampled rows, with what hints at its use.
select
    count(value),
    count(distinct value),
    first(value order by n) filter (value is not null),
    bool_and(lower(value) in ({{ yes_or_no }})),
    bool_and(regexp_full_match(value, '-?[0-9]+')),
    avg(regexp_matches(value, '[,;|]')::integer) > 0.5,
    bool_or(value in ({{ names }}))
from (select row_number() over () as n, * from sample)
unpivot include nulls (value for name in (columns(* exclude (n))))
group by name
order by length(name), name
