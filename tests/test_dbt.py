"""`export dbt`, built by dbt itself, against a live run on DuckDB."""

import json
from pathlib import Path
from secrets import token_hex

import pytest

import miner
from tests.pipelines import OPTIONS, assert_like_live, dbt, dbt_project, make_shop
from tests.results import command

COLUMNS = {"basket": "basket", "item": "item"}
EXPORT = "export dbt shop --dialect duckdb --basket basket --item item"


def build(*arguments):
    done = dbt(".", "build", *arguments)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
@pytest.mark.engines("duckdb", "postgresql")
def test_the_models_give_a_live_runs_views_at_the_thresholds_in_vars(db):
    make_shop(db)
    dbt_project(db, ".")
    Path("models/sources.yml").write_text(
        "version: 2\nsources: [{name: raw, schema: '{{ target.schema }}', "
        "tables: [{name: shop}, {name: names}]}]\n"
    )
    Path("models/labels.sql").write_text("select * from {{ source('raw', 'names') }}")
    if db.engine == "postgresql":
        db.sql(f"create role {(role := f'reader_{token_hex(4)}')}")
        db.sql(f"alter default privileges grant select on tables to {role}")
    options = OPTIONS["refined"] | {"min_support": "6%", "min_confidence": "1/3"}
    others = {"min_support": 1, "min_count": 50, "min_confidence": 1, "min_lift": 9}
    miner.export_dbt(
        "raw.shop",
        dialect=db.engine,
        fail_if_empty=True,
        **COLUMNS | options | others | {"labels": "labels"},
    )
    build("--vars", json.dumps({f"shop_{name}": options[name] for name in others}))
    live = assert_like_live(db, **options)

    nodes = json.loads(Path("target/manifest.json").read_text())["nodes"]
    assert all(
        n["description"]
        for n in nodes.values()
        if "shop" in n["tags"] and "model" in n["unique_id"]
    )
    assert "model.shop.shop__l2" in nodes["model.shop.shop__c3"]["depends_on"]["nodes"]
    assert sum(node["resource_type"] == "test" for node in nodes.values()) > 20
    if db.engine == "postgresql":
        readable = (
            f"select relname from pg_class where has_table_privilege('{role}', oid, 'select')"
        )
        shown = {name for (name,) in db.sql(readable)}
        assert "shop_rules" in shown
        assert not shown & {"shop_baskets", "shop__lines", "shop__r1", "shop__r3"}

    assert "--fail-if-empty" in dbt(".", "run", "--select", "+shop_rules").stdout
    assert len(db.sql("select * from shop_rules")) == live.rules().count() > 0


@pytest.mark.slow
@pytest.mark.engines("duckdb")
def test_vars_are_read_as_a_live_runs_options_are(db):
    dbt_project(db, ".")
    Path("models/shop.sql").write_text("select 1 as basket, 1 as item")
    miner.export_dbt("shop", dialect=db.engine, **COLUMNS, max_len=1)
    assert "shop_min_support must be" in dbt(".", "parse", "--vars", "shop_min_support: 5").stdout
    dbt(".", "run", "--select", "+shop__segments", "--vars", "shop_min_support: 1")
    assert db.sql("select min_count from shop__segments") == [(1,)]  # and not the default's 2


def test_exporting_again_replaces_its_own_files_alone(capsys):
    assert command(capsys, *EXPORT.split(), "--max-len", 4).status == 0
    mine = Path("models/shop/shop_notes.sql")
    mine.write_text("select 1")
    assert Path("models/shop/steps/shop__l4.sql").exists()
    assert command(capsys, *EXPORT.split(), "--max-len", 3).status == 0
    assert not list(Path("models").rglob("*4.sql"))
    assert mine.exists()

    edited = Path("models/shop/shop_rules.sql")
    edited.write_text(text := edited.read_text() + "where lift > 2\n")
    outcome = command(capsys, *EXPORT.split(), "--max-len", 2)
    assert outcome.status == 2
    assert "shop_rules.sql" in outcome.err
    assert edited.read_text() == text
    assert Path("models/shop/steps/shop__l3.sql").exists()


def test_what_dbt_cannot_honour_is_refused(capsys):
    for flags in ("--keep results", "--schema mining", "--alpha 0.05"):
        outcome = command(capsys, *EXPORT.split(), "--max-len", 2, *flags.split())
        assert outcome.status == 2
        assert flags.split()[0] in outcome.err
    assert not Path("models").exists()
