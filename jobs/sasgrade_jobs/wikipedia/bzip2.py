"""Reads a bzip2 file from any byte on, so that tasks can share it.

A bzip2 stream is a run of independent blocks. Each starts with a 48-bit mark, at any bit offset, and
carries its own CRC. So one method splits single-stream and multistream files alike, with no index.
"""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import indexed_bzip2

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location

HEADER = re.compile(rb"BZh[1-9]")

_BLOCK, _END = 0x314159265359, 0x177245385090
_MAX_BLOCK_BYTES = 900_000
_WINDOW = 2 << 20
_LOOKAHEAD = 32


class _Mark(NamedTuple):
    bit: int
    kind: int


def blocks(file: Location, size: int, start: int) -> Iterator[tuple[int, bytes]]:
    """The byte offset and content of each block that starts at or after ``start``."""
    position = start
    carried: list[_Mark] = []
    while position < size:
        base = carried[0].bit // 8 if carried else position
        stop = min(position + _WINDOW, size)
        data = file.read_range(base, min(stop + _LOOKAHEAD, size))
        marks = carried + [_Mark(base * 8 + bit, kind) for bit, kind in _marks(data, position - base, stop - base)]
        if position == 0 and (not marks or marks[0].bit != 32):
            raise _damaged(file, 0)
        for mark, following in pairwise(marks):
            if mark.kind == _BLOCK:
                try:
                    yield mark.bit // 8, _decompress(data, mark.bit - base * 8, following.bit - base * 8)
                except (RuntimeError, ValueError):
                    raise _damaged(file, mark.bit // 8) from None
            elif following.bit != _after_stream(mark.bit) * 8 + 32:
                raise _damaged(file, _after_stream(mark.bit))
        carried, position = marks[-1:], stop
        if carried and position - carried[0].bit // 8 > 2 * _MAX_BLOCK_BYTES:
            raise _damaged(file, carried[0].bit // 8)
    if carried and (carried[0].kind != _END or _after_stream(carried[0].bit) != size):
        raise InputError(f"{file} is cut off or damaged after byte {carried[0].bit // 8:,}. Get the file again.")


def _marks(data: bytes, start: int, stop: int) -> list[tuple[int, int]]:
    """The marks that begin in ``data[start:stop]``, as (bit, kind)."""
    positions = []
    for kind in (_BLOCK, _END):
        for shift in range(8):
            # Wherever a mark begins in its first byte, it fills the five bytes after that one.
            whole_bytes = (kind << 8 - shift).to_bytes(7)[1:6]
            at = start
            while (at := data.find(whole_bytes, at + 1, stop + 5)) > 0:
                bit = (at - 1) * 8 + shift
                if _bits(data, bit, 48) == kind and _is_plausible(data, bit, kind):
                    positions.append((bit, kind))
    return sorted(positions)


def _is_plausible(data: bytes, bit: int, kind: int) -> bool:
    """Compressed data can hold a mark by chance. With this check that fails about one in 50,000 English dumps."""
    if kind == _BLOCK:
        return _bits(data, bit + 80, 25) <= _MAX_BLOCK_BYTES
    return _after_stream(bit) == len(data) or bool(HEADER.match(data, _after_stream(bit)))


def _after_stream(end_mark: int) -> int:
    """The byte after a stream's end mark, CRC and padding."""
    return (end_mark + 80 + 7) // 8


def _bits(data: bytes, start: int, count: int) -> int:
    first, last = start // 8, (start + count + 7) // 8
    value = int.from_bytes(data[first:last].ljust(last - first, b"\0"))
    return value >> last * 8 - start - count & (1 << count) - 1


def _decompress(data: bytes, start: int, stop: int) -> bytes:
    """Wrap one block as a stream of its own, whose CRC is then the block's."""
    trailer = _END << 32 | _bits(data, start + 48, 32)
    length = stop - start + 80
    padding = -length % 8
    stream = (_bits(data, start, stop - start) << 80 | trailer) << padding
    wrapped = io.BytesIO(b"BZh9" + stream.to_bytes((length + padding) // 8))
    with indexed_bzip2.open(wrapped, parallelization=1) as content:  # It is quicker than Python's own decoder.
        return bytes(content.read())


def _damaged(file: Location, byte: int) -> InputError:
    return InputError(f"{file} is damaged in the block at byte {byte:,}. Get the file again.")
