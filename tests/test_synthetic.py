import gzip
from collections import Counter
from itertools import combinations, groupby
from pathlib import Path

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from miner.cli.generate import generate as command
from miner.errors import DatabaseError, InputError
from miner.synthetic import generate


def baskets_of(**options):
    generate("made.dat", **options)
    return [list(map(int, line.split())) for line in Path("made.dat").read_text().splitlines()]


def grouped(lines):
    return [[item for _, item in group] for _, group in groupby(lines, lambda line: line[0])]


@pytest.mark.parametrize(("size", "pattern"), [(5, 2), (10, 4), (20, 6)])
def test_sizes_cluster_around_the_mean(size, pattern):
    baskets = baskets_of(baskets=10_000, basket_size=size, pattern_size=pattern)
    sizes = np.array([len(basket) for basket in baskets])
    assert len(baskets) == 10_000
    assert sizes.mean() == pytest.approx(size, rel=0.05)
    assert 0.8 * size < sizes.var() < 1.6 * size
    assert all(basket and basket == sorted(set(basket)) for basket in baskets)
    assert {item for basket in baskets for item in basket} <= set(range(1000))


def test_pairs_are_far_commoner_than_by_chance():
    baskets = baskets_of(baskets=10_000)
    items = Counter(item for basket in baskets for item in basket)
    pairs = Counter(pair for basket in baskets for pair in combinations(basket, 2))
    lifts = [n * len(baskets) / items[a] / items[b] for (a, b), n in pairs.most_common(200)]
    assert np.median(lifts) > 2


def test_correlated_patterns_share_items():
    def items_used(correlation):
        baskets = baskets_of(baskets=2000, patterns=100, items=100_000, correlation=correlation)
        return len({item for basket in baskets for item in basket})

    assert items_used(0) == pytest.approx(100 * 4, rel=0.15)
    assert items_used(0.5) < 0.75 * items_used(0)


def test_corruption_breaks_patterns_up():
    def mean_size(corruption):  # a basket of size 1 takes one pattern
        baskets = baskets_of(baskets=5000, basket_size=1, pattern_size=8, corruption=corruption)
        return np.mean([len(basket) for basket in baskets])

    assert 8.2 > mean_size(0) > 7.4 > mean_size(0.5) > mean_size(1)


def test_the_seed_decides():
    first = baskets_of(baskets=300, seed=1)
    assert baskets_of(baskets=500, seed=1)[:300] == first != baskets_of(baskets=300, seed=2)


def test_batches_number_the_baskets_on():
    lines = generate("big.parquet", baskets=120_000)
    assert pq.ParquetFile("big.parquet").num_row_groups > 1
    counted = "count(distinct (basket, item)), count(distinct basket), min(basket), max(basket)"
    found = duckdb.sql(f"select {counted} from 'big.parquet'").fetchall()
    assert found == [(lines, 120_000, 1, 120_000)]


def test_each_file_holds_the_same_baskets():
    expected = baskets_of(baskets=200)
    for name in ("a.parquet", "a.csv", "a.csv.gz"):
        generate(Path(name), baskets=200)
        assert grouped(duckdb.sql(f"select basket, item from '{name}'").fetchall()) == expected
    generate("a.dat.gz", baskets=200)
    assert gzip.decompress(Path("a.dat.gz").read_bytes()) == Path("made.dat").read_bytes()


def test_a_table_is_made_and_never_replaced(db):
    generate("Order", baskets=200, db=db.url)
    with pytest.raises(InputError, match="already"):
        generate("order", baskets=5, db=db.url)
    lines = db.sql(f"select basket, item from {db.quote('Order')} order by 1, 2")
    assert grouped(lines) == baskets_of(baskets=200)
    assert {name.title() for name in db.objects()} == {"Order"}  # Trino's names have no case


@pytest.mark.engines("sqlite")
def test_a_full_database_keeps_no_half_of_a_table(db):
    with db.alchemy(isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql("pragma max_page_count = 10")
        connection.commit()
        with pytest.raises(DatabaseError, match="full"):
            generate("lines", baskets=5000, db=connection)
    assert db.objects() == set()


@pytest.mark.parametrize(
    "options",
    [
        {"items": 1, "basket_size": 1, "pattern_size": 1},
        {"items": 5, "basket_size": 5, "pattern_size": 5},
        {"patterns": 1, "basket_size": 1, "corruption": 1, "seed": 3},
        {"items": 2**31 - 1, "correlation": 1},
    ],
)
def test_extreme_settings_end(options):
    baskets = baskets_of(baskets=300, **options)
    assert len(baskets) == 300
    assert all(baskets)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baskets": 0}, "--baskets 0"),
        ({"basket_size": 2000}, "--items"),
        ({"pattern_size": 0.5}, "--pattern-size"),
        ({"corruption": float("nan")}, "--corruption"),
        ({"correlation": -1}, "--correlation"),
        ({"seed": -1}, "--seed"),
        ({"patterns": 10**9}, "--patterns"),
        ({"patterns": 1, "basket_size": 50}, "hold only"),
        ({"output": "lines.xlsx", "db": "shop.duckdb"}, "neither a file nor a table"),
        ({"output": "lines"}, "--db"),
        ({"output": "missing/a.csv"}, "no folder"),
    ],
)
def test_bad_values(options, message):
    with pytest.raises(InputError, match=message):
        generate(**{"output": "a.csv", **options})
    assert not list(Path().iterdir())


def test_the_command():
    result = CliRunner().invoke(command, "lines -D 50 -T 5 -I 2 --seed 7")
    with duckdb.connect("miner.duckdb") as connection:
        lines = connection.sql("from lines").fetchall()
    assert grouped(lines) == baskets_of(baskets=50, basket_size=5, pattern_size=2, seed=7)
    assert result.stderr == f"Wrote {len(lines)} order lines to lines.\n"
