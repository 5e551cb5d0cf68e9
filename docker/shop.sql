-- A thousand made-up orders, in SQL that PostgreSQL, MySQL and Trino all run. Each order is one
-- of four errands, and holds a product of that errand far more often than any other.
create table order_lines as
with digit as (
    select 0 as d union all select 1 union all select 2 union all select 3 union all select 4
    union all select 5 union all select 6 union all select 7 union all select 8 union all select 9
),
orders as (
    select 1 + a.d + 10 * b.d + 100 * c.d as order_id from digit as a, digit as b, digit as c
),
products as (
    select 'pasta' as product, 0 as errand, 90 as percent, 101 as salt
    union all select 'pesto', 0, 65, 211
    union all select 'parmesan', 0, 50, 307
    union all select 'bread', 1, 85, 401
    union all select 'butter', 1, 55, 503
    union all select 'jam', 1, 40, 601
    union all select 'milk', 2, 90, 701
    union all select 'cereal', 2, 60, 809
    union all select 'chips', 3, 85, 907
    union all select 'salsa', 3, 65, 113
    union all select 'beer', 3, 45, 223
)
select order_id, product
from orders, products
where (order_id * order_id + order_id) * salt % 1009 % 100
    < case when errand = order_id % 4 then percent else 4 end;
