-- A row: an item as the source gave it, or NULL, and its number of rows.
select item, sum(line_count) as line_count from {{ table("codes") }} group by item
