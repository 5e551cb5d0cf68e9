-- A row: the state of a run, as of one entry. Rows are only ever added.
{# No column is NOT NULL, which Trino's Hive connector does not have. #}
create table {{ table }} (
    format_version integer,
    entry integer,
    run_id varchar(16),
    name {{ db.text_type }},
    status varchar(16),
    source {{ db.text_type }},
    method varchar(16),
    min_support {{ db.real_type }},
    min_count bigint,
    min_confidence {{ db.real_type }},
    baskets bigint,
    itemsets bigint,
    rules bigint,
    started_at {{ db.timestamp_type }},
    finished_at {{ db.timestamp_type }},
    seconds {{ db.real_type }},
    contents {{ db.text_type }}
)
