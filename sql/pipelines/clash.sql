-- One row: why the script must not start, or NULL.
with here (name) as (
    {{ db.names_in(schema) }}
),
made_by_a_script (name) as (
    {{ db.views_in(schema, naming=prefix) }}
)
select coalesce(
    (
        select {{ db.concat("min(name)", "' exists and no script made it. Drop it or choose another --name.'") }}
        from here
        where name in ({{ db.literals(views) }}) and name not in (select name from made_by_a_script)
    ),
    (
        select 'A higher --max-len left views. Drop {{ higher | join(", ") }} and any higher.'
        from made_by_a_script
        where name = '{{ higher[0] }}'
    )
) as reason
