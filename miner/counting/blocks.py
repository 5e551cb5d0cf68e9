"""Baskets as flat arrays, in blocks that stay in memory while they fit and go to disk after."""

import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from miner.errors import MinerError

type Array = NDArray[Any]

THREADS: int = numba.config.NUMBA_NUM_THREADS


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compiled once and cached on disk. It runs without the GIL, so threads share the cores."""
    try:
        kernel: F = numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # no folder can be written, as in a locked-down container
        kernel = numba.njit(nogil=True)(function)
    return kernel


class Block(NamedTuple):
    """Basket b is `items[starts[b]:starts[b + 1]]`. Both are int32."""

    starts: Array
    items: Array


def in_parallel[T, R](function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """`map` on every core, which takes only a few tasks ahead so that memory stays bounded."""
    pool = ThreadPoolExecutor(THREADS)
    pending: deque[Future[R]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 2 * THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a long task


class Shelf:
    def __init__(self, memory: int) -> None:
        self._room = memory
        self._blocks: deque[Block | int] = deque()  # a block, or where it is in the file
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._blocks)

    def __iter__(self) -> Iterator[Block]:
        return map(self._read, self._blocks)

    def drain(self) -> Iterator[Block]:
        """Gives each block up as it is read."""
        while self._blocks:
            yield self._read(self._blocks.popleft())
        self.close()

    def add(self, block: Block) -> None:
        """Several threads may add at once."""
        with self._lock:
            self._room -= block.starts.nbytes + block.items.nbytes
            self._blocks.append(block if self._room >= 0 else self._spill(block))

    def _spill(self, block: Block) -> int:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (private, unnamed)
            place = self._file.tell()
            for array in block:
                np.save(self._file, array)
        except OSError as error:
            raise MinerError(f"Cannot spill baskets to {tempfile.gettempdir()}: {error}") from error
        return place

    def _read(self, block: Block | int) -> Block:
        if isinstance(block, Block):
            return block
        assert self._file is not None
        with self._lock:
            self._file.seek(block)
            return Block(np.load(self._file), np.load(self._file))

    def close(self) -> None:
        self._blocks.clear()
        if self._file:
            self._file.close()
