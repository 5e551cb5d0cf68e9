-- One row: why the script must not start, or NULL.
with here (name) as (
    {{ db.names_in(schema) }}
)
select case
    when not exists (select 1 from here where name = '{{ mark }}') then (
        select {{ db.concat("min(name)", "' exists and no script made it. Drop it or choose another --name.'") }}
        from here
        where name in ({{ db.literals(views) }})
    )
    when exists (select 1 from here where name = '{{ higher }}')
        then '{{ higher }} is left from a higher --max-len. Drop the views of the higher passes.'
end as reason
