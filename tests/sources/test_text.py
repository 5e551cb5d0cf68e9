"""Text files as they are really saved."""

import bz2
import gzip
import io
import lzma
import zipfile

import pyarrow as pa
import pytest

from tests.sources.helpers import LINES, RAGGED, read, read_with_notes, refusal, saved

CLEAN = "order,item,n\n1,café,2\n1,rye bread,1\n2,café,10\n"
CLEAN_RAGGED = "café\ncafé,rye bread\n"
FAR = "order,item\n" + "1,a\n" * 30_000
BASKETS = [["café"], ["café", "rye bread"]]
ANY_FILE = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "pipes": lambda text: text.replace(",", "|"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text[:-1] + "\r\n",
    "no last line end": str.rstrip,
    "UTF-16": lambda text: text.encode("utf-16"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n  \n"),
    "spaces": lambda text: text.replace(",", " ,\xa0 ").replace("\n", "  \n "),
    "quotes": lambda text: text.replace("rye bread", '"rye bread"'),
    "spaces around quotes": lambda text: text.replace("rye bread", '   "rye bread" '),
    "padding": lambda text: text.replace("\n", ",,\n"),
    "stray NUL": lambda text: text.replace("rye", "\0rye"),
}
UNDER_A_HEADER = {
    "title": lambda text: "Sales, March\n\n" + text,
    "padded title": lambda text: '"Sales\nMarch",,\n,,\n' + text,
    "header case": lambda text: text.replace("order,item", "ORDER, Item"),
    "delimiter after data only": lambda text: text.replace("\n", ",\n").replace("n,\n", "n\n"),
}


@pytest.mark.parametrize("change", ANY_FILE | UNDER_A_HEADER)
def test_order_lines_as_saved(change):
    assert read(saved((ANY_FILE | UNDER_A_HEADER)[change](CLEAN)), **LINES) == BASKETS


@pytest.mark.parametrize("change", ANY_FILE)
def test_ragged_rows_as_saved(change):
    assert read(saved(ANY_FILE[change](CLEAN_RAGGED)), **RAGGED) == BASKETS


def zipped(content, *names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names or ["sales.csv"]:
            archive.writestr(name, content)
    return buffer.getvalue()


COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}
COMPRESS["zst"] = lambda content: pa.compress(content, "zstd", asbytes=True)


@pytest.mark.parametrize("suffix", COMPRESS)
def test_compressed_whole_and_cut_short(suffix):
    packed = COMPRESS[suffix](CLEAN.encode("utf-16"))
    assert read(saved(packed, f"a.csv.{suffix}"), **LINES) == BASKETS
    assert "Cannot read b.csv" in refusal(saved(packed[:-12], f"b.csv.{suffix}"), **LINES)


def test_the_longest_row_may_come_last():
    wide = [f"i{n:03}" for n in range(300)]
    found = read(saved("a,b\n" * 30_000 + ",".join(wide)), **RAGGED)
    assert (len(found), found[-1]) == (30_001, wide)


def test_rows_under_a_header_may_be_short_if_each_is_a_basket():
    name = saved("order,first,second\n1,a,b\n2,a\n")
    assert read(name, basket="order", **RAGGED) == [["a"], ["a", "b"]]


def test_a_blank_line_far_down():
    assert read(saved(FAR + "  \n2,b\n"), **LINES) == [["a"], ["b"]]


def test_a_leading_zero_far_down_stays():
    found = read(saved(FAR.replace("a", "7") + "01,007\n"), **LINES)
    assert found == [["007"], ["7"]]


def test_text_that_looks_missing_is_an_item():
    assert read(saved("order,item\n1,NA\n1,NULL\n1,NaN\n2,\n"), **LINES) == [
        [],
        ["NA", "NULL", "NaN"],
    ]


def test_fimi_takes_any_blanks():
    assert read(saved("1  02\t3 \n\n4\n", "t.dat")) == [["02", "1", "3"], ["4"]]


def test_the_note_says_what_was_read():
    name = saved("Sales\n" + CLEAN.replace(",", ";") + "Total;;13\n")
    notes = read_with_notes(name, footer=1, **LINES)[1]
    assert "sales.csv: parted by semicolons, header in row 2, 1 above it skipped" in notes
    assert "Left out 1 row at the end" in notes


def test_users_sql_sees_numbers_while_items_stay_text():
    name = saved("order,item,n,code\n1,042,9,01\n1,42,10,1\n2,7,1.5,1\n3,8,,1\n")
    assert read(name, **LINES, where="n > 9 or n = 1.5") == [["42"], ["7"]]
    assert read(name, **LINES, where="code = '01'; -- text", value="n * 2") == [["042"]]


@pytest.mark.parametrize(
    ("content", "options", "cause", "settled", "baskets"),
    [
        (CLEAN.encode("cp1252"), LINES, "--encoding", {"encoding": "cp1252"}, BASKETS),
        ("a,b;c\n", RAGGED, "--delimiter ';'", {"delimiter": ";"}, [["a,b", "c"]]),
        ("a b\n", RAGGED, "--delimiter space", {"delimiter": "space"}, [["a", "b"]]),
        ("Item 1,Item 2\na,b\n", RAGGED, "--header 1", {"header": 1}, [["a", "b"]]),
        ("0,1\na,b\n", RAGGED, "--header 0", {"header": 0}, [["0", "1"], ["a", "b"]]),
        ("My shop,\n\na,b\n", RAGGED, "--header 1", {"header": 1}, [["a", "b"]]),
        ("# by\n# on\na,b\n", RAGGED, "--header 2", {"header": 2}, [["a", "b"]]),
        ("Shop\na,b\n1,0\n", {"layout": "onehot"}, "--header 2", {"header": 2}, [["a"]]),
        ("1,a\n", {"basket": "column1", "item": "column2"}, "no column", {"header": 0}, [["a"]]),
    ],
)
def test_an_ambiguous_file_names_the_option(content, options, cause, settled, baskets):
    assert cause in refusal(saved(content), **options)
    assert read("sales.csv", **options, **settled) == baskets


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("order,item\n1,a,b\n", LINES, "Row 2 of sales.csv has more fields"),
        ("order,item\n1,a\n2\n", LINES, "Row 3 of sales.csv has fewer fields"),
        (FAR + "1,a,b\n", LINES, "Row 30,002 of sales.csv has more fields"),
        ('order,item\n1,"a\n2,b\n3,c\n', LINES, "stray quote"),
        (FAR + '"1,a\n' + FAR, LINES, "stray quote"),
        (FAR + '1,"a\n2,b\n', LINES, "stray quote"),
        ('order,a,b\n1,"a\n2,b\n', {**RAGGED, "basket": "order"}, "stray quote"),
        ('a,b\n"c,d\ne,f\n', RAGGED, "Row 2 of sales.csv has a stray quote"),
        (FAR.encode() + b"1,caf\xe9\n", LINES, "--encoding"),
        (b"a,b\n" * 30_000 + b"caf\xe9\n", RAGGED, "--encoding"),
        (FAR + "1," + "x" * 2_100_000 + "\n", LINES, "longer than 2,000,000 bytes"),
        ("x," * 1_100_000, RAGGED, "longer than 2,000,000 bytes"),
        ("a,b\n" * 30_000 + "x" * 40_000_000, RAGGED, "longer than 2,000,000 bytes"),
        (bytes(range(256)), LINES, "--input-format"),
        ("", LINES, "empty"),
        ("\n \n", LINES, "empty"),
        ("order,item,item\n1,a,b\n", LINES, "2 columns are named 'item'"),
        (CLEAN, {"basket": "ordr", "item": "item"}, "Did you mean 'order'?"),
        (CLEAN, {}, "order, item, n.\n    miner mine sales.csv --basket COLUMN --item COLUMN"),
        (CLEAN, {**LINES, "sheet": "a"}, "--sheet does not apply"),
        (CLEAN, {**LINES, "bin": "n=2"}, "--bin does not apply to --layout lines"),
        (CLEAN, {**LINES, "where": "nn > 1"}, "nn"),
        (CLEAN, {**LINES, "header": 9}, "row 9"),
        (CLEAN, {**LINES, "encoding": "klingon"}, "give an encoding"),
        (CLEAN_RAGGED, {**RAGGED, "where": "true"}, "--where does not apply"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_cause(content, options, cause):
    assert cause in refusal(saved(content), **options)


def test_a_onehot_file_of_thousands_of_columns():
    names = [f"c{n:04}" for n in range(2000)]
    rows = [names, ["0"] * 1999 + [" Yes"], ["no"] * 2000]
    assert read(saved("\n".join(map(",".join, rows))), layout="onehot") == [[], ["c1999"]]


def test_an_archive_of_several_files_is_refused():
    assert "2 files" in refusal(saved(zipped(CLEAN, "a.csv", "b.csv"), "a.zip"), **LINES)
