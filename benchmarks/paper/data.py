"""The paper's synthetic data sets, as Parquet files that are made once."""

from dataclasses import dataclass
from pathlib import Path

from miner.synthetic import generate


@dataclass(frozen=True)
class Data:
    basket_size: int  # the paper's T
    pattern_size: int  # I
    baskets: int  # D
    items: int = 1000  # N

    @property
    def shape(self) -> str:
        return f"T{self.basket_size}.I{self.pattern_size}"

    def file(self, folder: Path) -> Path:
        path = folder / f"{self.shape}.D{self.baskets}.N{self.items}.parquet"
        if not path.exists():  # it gets its name only once it is whole
            generate(path, **vars(self))
        return path
