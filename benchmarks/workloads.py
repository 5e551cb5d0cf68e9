"""The data sets and thresholds, and the DuckDB file of order lines that each one becomes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

ROOT = Path(__file__).parent.parent
WORK = ROOT / "benchmarks" / "work"
DATA = Path(os.environ.get("MINER_DATA", ROOT.parent / "shared" / "data"))
ENGINES = ("duckdb", "postgresql", "mysql", "mariadb", "sqlite")
MILLION = 1_000_000

_FIMI = """
    with baskets as (
        select cast(row_number() over () as integer) as basket, trim(line) as line
        from read_csv($file, columns = {'line': 'text'}, header = false, auto_detect = false)
    )
    select basket, cast(unnest(string_split(line, ' ')) as integer) as item from baskets"""
_ONLINE_RETAIL = "select InvoiceNo as basket, StockCode as item from read_parquet($file)"
_WAREHOUSE = """
    select printf('SO-%010d', basket * 2654435761 % 4294967296) as basket,
        printf('SKU-%05d', item) as item
    from read_parquet($file) as line, range(2) as copies(copy)
    where copy = 0 or hash(line.basket, line.item) % 50 = 0
    order by hash(line.basket, line.item, copy, 'shuffled')"""


@dataclass(frozen=True)
class Workload:
    name: str
    support: str
    held_out: str  # a second support, which nothing is tuned on
    confidence: str = "0.5"
    file: str | None = None  # in DATA
    shape: tuple[int, int] = (10, 4)  # without a file: the generator's T and I
    baskets: int = 0  # and its D
    select: str = "from read_parquet($file)"
    engines: tuple[str, ...] = ("duckdb",)
    on_request: bool = False  # too long for the full benchmark

    @property
    def family(self) -> str:
        """Workloads of one family differ only in size or in their keys."""
        return self.file or "T{}.I{}".format(*self.shape)

    @property
    def is_missing(self) -> bool:
        return self.file is not None and not (DATA / self.file).exists()

    def prepared(self) -> Path:
        """A DuckDB file with the table lines(basket, item), made on first use."""
        path = WORK / f"{self.name}.duckdb"
        if not path.exists():
            with building(path) as partial, self._source() as file, duckdb.connect(partial) as db:
                db.execute(f"create table lines as {self.select}", {"file": str(file)})
        return path

    @contextmanager
    def _source(self) -> Iterator[Path]:
        if self.file:
            yield DATA / self.file
            return
        from miner.synthetic import generate

        file = WORK / f"{self.name}.parquet"
        generate(file, baskets=self.baskets, basket_size=self.shape[0], pattern_size=self.shape[1])
        yield file
        file.unlink()


@contextmanager
def building(path: Path) -> Iterator[Path]:
    """Where to make a cached file, so that an interrupted one is never taken for whole."""
    WORK.mkdir(exist_ok=True)
    partial = path.with_stem(f"{path.stem}.partial")
    for stale in WORK.glob(f"{partial.name}*"):
        stale.unlink()
    yield partial
    partial.replace(path)


def _fimi(name: str, *thresholds: str, engines: tuple[str, ...] = ("duckdb",)) -> Workload:
    support, held_out, confidence = thresholds
    file = f"{name}.dat.gz"
    return Workload(name, support, held_out, confidence, file, select=_FIMI, engines=engines)


_LISTED = (
    _fimi("chess", "0.7", "0.75", "0.9"),
    _fimi("mushroom", "0.2", "0.15", "0.9"),
    _fimi("connect", "0.9", "0.88", "0.99"),
    _fimi("T10I4D100K", "0.0025", "0.0015", "0.5", engines=ENGINES),
    _fimi("retail", "0.001", "0.002", "0.5", engines=ENGINES),
    Workload("online_retail", "0.01", "0.006", file="online_retail.parquet", select=_ONLINE_RETAIL),
    Workload("T10.I4.D100K", "0.0025", "0.005", baskets=100_000),
    Workload("T10.I4.D1M", "0.0025", "0.005", baskets=MILLION, engines=ENGINES[:2]),
    Workload("T10.I4.D10M", "0.0025", "0.005", baskets=10 * MILLION),
    Workload("warehouse.D1M", "0.0025", "0.005", baskets=MILLION, select=_WAREHOUSE),
    Workload("T20.I6.D100K", "0.005", "0.0075", shape=(20, 6), baskets=100_000),
    Workload("T20.I6.D1M", "0.005", "0.0075", shape=(20, 6), baskets=MILLION),
    Workload(
        "T20.I6.D10M", "0.005", "0.0075", shape=(20, 6), baskets=10 * MILLION, on_request=True
    ),
)
WORKLOADS = {workload.name: workload for workload in _LISTED}
WARM_UP = Workload("warm-up", "0.06", "0.06", shape=(3, 3), baskets=12)
