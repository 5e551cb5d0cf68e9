-- One row: how many rows a step would store, counted no further than its limit.
select count(*) from (
    select 1 as one from (
{{ select }}
    ) as found
    limit {{ most }}
) as counted
