{% from "macros.sql" import counts with context %}
-- One row: how many times a candidate of pass {{ k }} was found in a basket.
select coalesce(sum(support_count), 0) from {{ counts(k) }} as n
