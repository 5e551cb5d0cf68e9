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
{% if joined %}
{% set row = "array_to_string([" ~ numbered("coalesce(field#, '')", order | length) ~ "], " ~ delimiter ~ ")" %}
    -- Two stray quotes make valid CSV, but then each line between them has a row's fields.
    when case when {{ numbered("contains(field#, chr(10))", order | length, " or ") }} then list_min([
        len(string_split(line, {{ delimiter }}))
        for line in string_split({{ row }}, chr(10)) if line <> ''
    ]) >= {{ order | length }} end then error('{{ joined }}' || {{ row }})
{% endif %}
    when field1 >= '!' and field1 < chr(160) then true
    else regexp_matches(concat({{ numbered("field#", order | length) }}), '[^ \t\xa0\x00]')
end
