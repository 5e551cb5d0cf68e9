-- A row: one of the commonest items, and the baskets that hold it.
select item, baskets from {{ table("items") }} as i order by baskets desc, item limit {{ most }}
