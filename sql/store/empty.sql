-- No rows: stands in for a table that is not kept, so that its views keep their types.
select * from {{ table(part) }} limit 0
