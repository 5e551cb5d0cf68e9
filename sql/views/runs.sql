-- A row: a run that is complete, stopped or running. Times are in UTC.
select * from (
{% include "store/records.sql" %}

) as latest
where status <> 'retired'
