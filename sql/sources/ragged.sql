-- A basket: the fields of one line of a file without quotes. A blank line is none.
select items
from (
    select list_filter(
{% if blanks %}
        string_split(replace(line, chr(9), ' '), ' '),
{% else %}
        list_transform(string_split(line, {{ delimiter }}), lambda item: {{ trimmed("item") }}),
{% endif %}
        lambda item: item <> ''
    ) as items
    from read_csv(
        {{ files }},
        columns = {line: 'varchar'},
        delim = '"', quote = '', escape = '', skip = {{ skip }}, header = false,
        auto_detect = false, hive_partitioning = false, compression = 'none',
        max_line_size = {{ longest }}
    )
)
where len(items) > 0
