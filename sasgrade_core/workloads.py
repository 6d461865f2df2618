"""Batches and caches that are bounded by the size of their items, because one long text outweighs many short ones."""

import os
from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

CHARACTERS_AT_ONCE = 100_000
WORD_PAIRS_AT_ONCE = 1_000_000
_REMEMBERED_WORDS = 200_000
_WORDS_PER_ENTRY = 20
"""What an entry costs besides its words."""


def batches(items: Iterable[T], size: Callable[[T], int], limit: int, most_items: int = 0) -> Iterator[list[T]]:
    """In order. An item that is past the limit by itself is a batch of its own."""
    batch: list[T] = []
    total = 0
    for item in items:
        added = size(item)
        if batch and (total + added > limit or len(batch) == most_items):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += added
    if batch:
        yield batch


def remembered(function: Function, words: Callable[[Any], int] = len) -> Function:
    """With a cache of its latest results. ``words`` gives the size of one."""
    results: LRUCache[Any, Any] = LRUCache(_REMEMBERED_WORDS, lambda result: words(result) + _WORDS_PER_ENTRY)
    return cast(Function, cached(results, lock=Lock())(function))


def cores() -> int:
    """That this process may use, within a container's quota. Spark sets the variable to those of a task."""
    from joblib import cpu_count

    stated = os.environ.get("OMP_NUM_THREADS", "")
    return int(stated) if stated.isdecimal() and int(stated) else int(cpu_count())
