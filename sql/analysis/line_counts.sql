-- A row: an item of the copy, and its number of lines.
select item_id, line_count from {{ table("codes") }}
