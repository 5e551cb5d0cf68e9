-- A row of a delimited file, as text without the spaces around it. A blank row is none.
{# Nothing is sniffed: a guess from a sample would merge 007 with 7, or lose rows.
   An empty field reads as '', so NULL marks a row that ended early. #}
{% set fields = numbered("field#", order | length) %}
{% set filled = "regexp_matches(concat(" ~ fields ~ "), '[^ \\t\\xa0\\x00]')" %}
select
{% for n in order %}
    nullif({{ trimmed("field" ~ n) }}, '') as miner_field{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
from read_csv(
    {{ files }},
    columns = { {{ numbered("field#: 'varchar'", order | length) }} },
    delim = {{ delimiter }}, quote = '"', escape = '"', skip = {{ skip }}, header = false,
    auto_detect = false, hive_partitioning = false, compression = 'none',
    max_line_size = {{ longest }}, nullstr = chr(1), null_padding = true,
    parallel = {{ "false" if quoted else "true" }}
)
where case
{% if not may_be_short %}
    when field{{ order | length }} is null and {{ filled }} then error(
        'A row of ' || {{ name }} || ' has fewer fields than the header''s {{ order | length }}: '
        || left(concat_ws({{ delimiter }}, {{ fields }}), 200)
    )
{% endif %}
    when field1 >= '!' and field1 < chr(160) then true
    else {{ filled }}
end
