"""Waits for a driver in another thread, so that Ctrl-C can cancel it and keep the connection."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial


class Worker(ThreadPoolExecutor):
    def __init__(self, cancel: Callable[[], None]) -> None:
        super().__init__(1)
        self._cancel = cancel

    def start[T](self, work: Callable[[], T]) -> Callable[[], T]:
        """Sets the driver going, and returns what waits for its result."""
        return partial(self._wait, self.submit(work))

    def call[T](self, work: Callable[[], T]) -> T:
        return self.start(work)()

    def _wait[T](self, future: Future[T]) -> T:
        try:
            return future.result()
        except KeyboardInterrupt:
            while not future.done():  # a cancel that comes before the statement is lost
                self._cancel()
                wait([future], timeout=0.2)
            raise
