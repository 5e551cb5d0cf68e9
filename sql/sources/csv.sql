-- A row of a delimited file, as text. A blank row is none.
{# Nothing is sniffed or padded: that would merge 007 with 7, or lose rows after a stray quote. #}
select
{% for n in order %}
    field{{ n }} as miner_field{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
from read_csv(
    {{ files }},
    columns = { {{ numbered("field#: 'varchar'", order | length) }} },
    delim = {{ delimiter }}, quote = '"', escape = '"', skip = {{ skip }}, header = false,
    auto_detect = false, hive_partitioning = false, compression = 'none',
    max_line_size = {{ longest }}
)
where case
    when field1 >= '!' and field1 < chr(160) then true
    else regexp_matches(concat({{ numbered("field#", order | length) }}), '[^ \t\xa0\x00]')
end
