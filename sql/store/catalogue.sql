-- A row: the state of a run, as of one entry. Rows are only ever added.
create table {{ table }} (
    format_version integer not null,
    entry integer not null,
    run_id varchar(16) not null,
    name {{ db.text_type }} not null,
    status varchar(16) not null,
    source {{ db.text_type }} not null,
    method varchar(16) not null,
    min_support {{ db.real_type }},
    min_count bigint,
    min_confidence {{ db.real_type }},
    baskets bigint,
    itemsets bigint,
    rules bigint,
    started_at {{ db.timestamp_type }} not null,
    finished_at {{ db.timestamp_type }},
    seconds {{ db.real_type }},
    contents {{ db.text_type }} not null
)
