"""Tables, queries and the four layouts, on every engine."""

import pytest
import sqlalchemy as sa

from tests.sources.helpers import read, read_with_notes, refusal

COLUMNS = {"basket": "n", "item": "item"}
ONEHOT, ATTRIBUTES = {"layout": "onehot"}, {"layout": "attributes"}


@pytest.fixture
def sales(db):
    rows = [(1, "x", "a"), (1, "y", "50%"), (2, "x", "a")]
    db.table("sales", "n integer, shop varchar(9), item varchar(9)", rows)
    return db


def test_names_that_need_quotes(db):
    table, key, item = map(db.quote, ["Order Lines", "Order", "select"])
    db.table(table, f"{key} integer, {item} varchar(9)", [(1, "a")])
    for name in ("Order Lines", '"Order Lines"', "order lines"):
        assert read(name, db.url, basket="order", item="SELECT") == [["a"]]


def test_a_table_with_its_schema(sales):
    schema = {"postgresql": "public"}.get(sales.engine, "main")
    schema = sales.url.rpartition("/")[2] if sales.is_mysql else schema
    assert read(f"{schema}.Sales", sales.url, **COLUMNS) == [["50%", "a"], ["a"]]


@pytest.mark.engines("duckdb", "postgresql")
def test_a_table_off_the_search_path_is_offered(db):
    db.sql("create schema other", "create view other.sales as select 1 as n, 2 as item")
    assert "Did you mean 'other.sales'?" in refusal("sales", db.url, **COLUMNS)
    assert read("other.sales", db.url, **COLUMNS) == [[2]]


@pytest.mark.engines("postgresql", "mysql")
def test_the_exact_name_comes_first(db):
    for name in ("Sales", "SALES"):
        db.table(db.quote(name), "n integer, item varchar(9)", [(1, name)])
    assert read("SALES", db.url, **COLUMNS) == [["SALES"]]
    assert "could be" in refusal("sales", db.url, **COLUMNS)


def test_the_users_sql_passes_through(sales):
    query = "select * from sales where item <> ' :x;' and item not like '%0%'; -- all"
    assert read(db=sales.url, query=query, **COLUMNS) == [["a"], ["a"]]
    kept = read("sales", sales.url, where="sales.n = 2 -- late", value="n * 2;", **COLUMNS)
    assert kept == [["a"]]
    assert read("sales", sales.url, basket=["n", "shop"], item="item") == [["50%"], ["a"], ["a"]]


def test_a_sqlalchemy_select(sales):
    table = sa.table("sales", sa.column("n"), sa.column("item", sa.String))
    select = sa.select(table).where(table.c.item.in_(["50%", "it's \\"]))
    assert read(select, sales.url, **COLUMNS) == [["50%"]]
    assert len(read(table, sales.url, **COLUMNS)) == 2


def test_mistakes_are_named(sales):
    url = sales.url
    assert "Did you mean 'sales'?" in refusal("sale", url, **COLUMNS)
    assert "Did you mean 'item'?" in refusal("sales", url, basket="n", item="itme")
    assert "The columns are: n, shop, item" in refusal("sales", url)
    assert "Keep your --db" in refusal("sales", url)
    assert "nope" in refusal("sales", url, where="nope > 1", **COLUMNS)
    assert "--delimiter does not apply" in refusal("sales", url, delimiter=";", **COLUMNS)
    assert "--value does not apply" in refusal("sales", url, value="n", **ONEHOT)
    assert "one --item" in refusal("sales", url, basket="n", item=["item", "shop"])
    refusal(db=url, query="select * from sales; drop table sales", **COLUMNS)
    assert "sales" in sales.objects()


def test_baskets_in_a_column_of_text(db):
    rows = [('a, "b"\\ ,é',), ("",), (None,), ('["p,q", "r"]',)]
    db.table("carts", "items varchar(40)", rows)
    found = read("carts", db.url, layout="baskets")
    assert found == [[], [], ['"b"\\', "a", "é"], ["p,q", "r"]]


def test_another_separator_is_asked_for(db):
    db.table("carts", "n integer, items varchar(40)", [(1, "a;b"), (1, "b;c")])
    options = {"layout": "baskets", "item": "items"}
    assert "--separator ';'" in refusal("carts", db.url, **options)
    assert read("carts", db.url, separator=";", basket="n", **options) == [["a", "b", "c"]]


def test_broken_json_is_bad_input(db):
    db.table("carts", "items varchar(40)", [('["a", b"]',)])
    assert "--separator" in refusal("carts", db.url, layout="baskets")


@pytest.mark.engines("duckdb", "postgresql")
def test_baskets_in_an_array(db):
    db.sql(
        "create table carts (items integer[])", "insert into carts values (array[2, 10]), (null)"
    )
    db.sql("insert into carts values (cast(array[] as integer[]))")
    assert read("carts", db.url) == [[], [], [2, 10]]


def test_baskets_across_columns(db):
    db.table("carts", "n integer, a varchar(9), b varchar(9)", [(1, "x", "y"), (2, None, "x")])
    assert read("carts", db.url, layout="baskets", basket="n") == [["x"], ["x", "y"]]


def test_onehot_values(db):
    yes = ["1", "TRUE", " Yes ", "y", "t", "x", "3", "0.5", "+2", "1,5", "1.0e-05", "1E+00"]
    no = ["0", "False", "NO", "n", "", None, "-2", "0.00", "-0.5"]
    db.table("words", "a varchar(9)", [(word,) for word in yes + no])
    assert read("words", db.url, **ONEHOT) == [[]] * len(no) + [["a"]] * len(yes)
    db.sql("create table typed (a boolean, b decimal(5, 2), c double precision)")
    db.sql("insert into typed values (true, 0.25, -1), (false, 0, 0.5), (null, null, null)")
    assert read("typed", db.url, **ONEHOT) == [[], ["a", "b"], ["c"]]


@pytest.mark.parametrize("bad", ["maybe", "1-2", "."])
def test_onehot_names_the_column_of_a_bad_value(db, bad):
    db.table("flags", "a integer, long_name varchar(9)", [(1, "yes"), (0, bad)])
    assert f"'long_name' holds '{bad}'" in refusal("flags", db.url, **ONEHOT)


def test_onehot_does_not_mine_a_key(db):
    db.table("flags", "order_id integer, squid integer", [(7, 1)])
    assert "'order_id' looks like a key" in refusal("flags", db.url, **ONEHOT)
    assert read("flags", db.url, basket="order_id", **ONEHOT) == [["squid"]]


def test_onehot_with_many_columns(db):
    names = [f"c{n:03}" for n in range(900)]
    db.table("wide", ", ".join(f"{n} smallint" for n in names), [[1] * 900, [0] * 899 + [2]])
    assert read("wide", db.url, **ONEHOT) == [names, ["c899"]]


@pytest.fixture
def people(db):
    rows = [("f", 5), ("F", 10), ("", 10), (None, 20.5), ("m", 60), ("m", None)]
    db.table("people", "sex varchar(9), age double precision", rows)
    return db


def test_attributes_count_their_blanks(people):
    baskets, notes = read_with_notes("people", people.url, **ATTRIBUTES)
    assert ["age=20.5"] in baskets
    assert "sex 2, age 1" in notes
    baskets, notes = read_with_notes("people", people.url, item="sex", missing="item", **ATTRIBUTES)
    assert baskets == [["sex=(missing)"]] * 2 + [["sex=F"], ["sex=f"], ["sex=m"], ["sex=m"]]
    assert "sex 2" in notes


def test_numbers_become_ranges(people):
    def ranges(bin):
        found = read("people", people.url, item="age", bin=bin, **ATTRIBUTES)
        return [item.removeprefix("age=") for basket in found for item in basket]

    assert ranges("age=10,20.5") == ["(-inf,10)", *["[10,20.5)"] * 2, *["[20.5,inf)"] * 2]
    assert ranges("AGE=2") == ["[20.5,60]"] * 2 + ["[5,10]"] * 3
    assert "'sex' holds" in refusal("people", people.url, bin="sex=2", **ATTRIBUTES)


@pytest.mark.parametrize("bin", ["age", "age=1", "age=20,10", "age=a,b", "=3", "age=nan,"])
def test_a_bad_bin(bin):
    assert refusal("people", bin=bin).startswith(f"--bin {bin}: give")
