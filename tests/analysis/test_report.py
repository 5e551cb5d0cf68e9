import os
import shutil
from pathlib import Path
from secrets import token_hex

import pytest
import sqlalchemy as sa

import miner
from tests.analysis import shops
from tests.results import command

MARKUP = [
    "</script><script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "$\\frac{ & {{ 1 }}$",
    "牛乳\x01",
]


def marked_up():
    return miner.mine([MARKUP, MARKUP, MARKUP[:2], ["plain", "other"]], min_count=1, name="<b>")


def test_on_each_engine(db, capsys):
    shops.store(db, "sales", shops.shop(1))
    miner.mine("sales", min_count=4, where="item <> 'secret'", **shops.everything(db))
    assert command(capsys, "report", "shop.html", "--db", db.url).status == 0
    page = Path("shop.html").read_text()
    assert page.count("<svg") == 2
    assert "apple" in page
    assert "<b>ç" not in page
    assert "secret" not in page


def test_many_rules_are_cut_short_aloud():
    run = miner.mine([list(range(10))] * 2 + [[0], [1, 2]], min_count=2)
    page = run.report("many.html").read_text()
    assert f"of the {run.record.contents.rules:,} rules" in page
    assert "Left out" in page
    assert len(page) < 1_000_000


def test_no_rules_and_bad_places(capsys):
    run = miner.mine([["a"]], db="miner.duckdb", min_count=2)
    assert "This run has no rules." in run.report("none.html").read_text()
    for path in ("miner.duckdb", "no/folder.html"):
        assert command(capsys, "report", path).status == 2


def test_a_notebook_shows_tables_of_text():
    run = marked_up()
    for shown in (run, run.rules(), run.itemsets(), run.passes(), run.recommend(MARKUP[0])):
        page = shown._repr_html_()
        assert "<table" in page
        assert "<script" not in page
        assert "<b>" not in page
    assert "&lt;img src=x" in run.rules()._repr_html_()
    assert "20 of 52 rows" in miner.mine([[1, 2, 3, 4], [5, 6]], min_count=1).rules()._repr_html_()


@pytest.mark.slow
def test_in_a_browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    run = marked_up()
    address = run.report("report.html").absolute().as_uri()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=not is_root,
            args=["--disable-gpu", "--disable-quic"],
        )
        page, complaints, requests = browser.new_page(offline=True), [], []
        page.on("console", complaints.append)
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)

        def column(key):
            return page.locator(f"#rules td[data-key={key}]").all_text_contents()

        page.click("#more")
        assert len(column("left")) == run.record.contents.rules
        assert set(MARKUP) < set(column("left"))
        for falling in (True, False):
            page.click("th[data-key=count]")
            assert column("count") == sorted(column("count"), reverse=falling)
        page.fill("#search", "PLAIN")
        assert sorted(column("right")) == ["other", "plain"]
        page.locator("#graph a").first.hover()
        assert "confidence 100%, lift 4.00" in page.text_content("#graph .picked")

        page.fill("#search", "")
        for width in (1280, 375):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.title() == "Association rules: <b>"
        assert not complaints
        assert [url for url in requests if not url.startswith("data:")] == [address]
        browser.close()


@pytest.mark.engines("postgresql")
def test_a_reader_who_is_not_the_owner(db):
    reader = f"reader_{token_hex(4)}"
    db.sql(
        f"create role {reader} login", "alter default privileges grant select on tables to public"
    )
    miner.mine(**db.baskets([["a", "b"]] * 2))
    run = miner.open_run(str(sa.make_url(db.url).set(username=reader)))
    assert "--min-confidence" in run.report("shop.html").read_text()
    assert [row["item"] for row in run.recommend("a")] == ["b"]
    with pytest.raises(miner.InputError, match="Only the owner"):
        run.explain("a")
