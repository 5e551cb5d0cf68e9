-- A row: an item to count, and its id.
select item, item_id from {{ table("codes") }} where fate = 'kept'
