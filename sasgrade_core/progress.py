"""How far long work has come. The work counts, and whoever has started it may listen."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_SECONDS_APART = 1
_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda _: None)


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def counting(items: Iterable[T], total: int, noun: str, size: Callable[[T], int] = lambda _: 1) -> Iterator[T]:
    """The items, with a report now and then."""
    report, done = _listener.get(), 0
    started = reported = time.monotonic()
    for item in items:
        yield item
        done += size(item)
        if time.monotonic() - reported >= _SECONDS_APART:
            reported = time.monotonic()
            report(status(done, total, noun, reported - started))


def status(done: int, total: int, noun: str, seconds: float) -> str:
    if not 0 < done < total:
        return f"{done:,} of {total:,} {noun}"
    left = seconds * (total - done) / done
    return f"{done:,} of {total:,} {noun}, about {f'{left:.0f} s' if left < 100 else f'{left / 60:.0f} min'} left"
