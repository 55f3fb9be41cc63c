"""Reads chosen fields of a large JSON, XML or delimited file into columns, a block at a time and on every core.

A schema has the shape of the file. `Rows` makes a table with a row for each record, a dict with numbers for keys
picks places in a list, and each leaf is the type of its column:

    scan_json(file, Rows(frame=float, players=Rows(id=str, xy={0: Place, 1: Place})))

The result has the same shape, with a column for each leaf. Each table also has "parent": the row of the table
around it. What is absent, null or "null" is missing. Fields may come in any order, and others are passed over.
"""

import html
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import indexed_bzip2
import numpy as np
from isal import igzip, igzip_lib

from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking import tokenisers
from footy_dagster.sources.tracking.layouts import is_compressed, read_head
from footy_dagster.sources.tracking.match import MOST_FRAMES
from footy_dagster.sources.tracking.tokenisers import Plan, Progress

BLOCK_BYTES = 2**20
BLOCK_ROWS = 30_000
LONGEST_TOKEN_BYTES = 2**27
SMALLEST_PART_BYTES = 2**22
MOST_ROWS = 30 * MOST_FRAMES
THREADS = min(os.cpu_count() or 1, 8)
PADDING = 8
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
# Four and seven times as fast as Python's own, which read the files' heads.
FAST_OPENERS: dict[str, Any] = {".gz": igzip.open, ".bz2": partial(indexed_bzip2.open, parallelization=1)}
UNPACKING_ERRORS: Any = EOFError, ValueError, RuntimeError, igzip.BadGzipFile, igzip_lib.IsalError

# Single precision is a hundredth of a millimetre on a pitch, at half the memory.
Place = np.float32


class Rows(dict[Any, Any]):
    """A table in a schema."""


class Texts(NamedTuple):
    """A column of text: each code indexes `values`, whose last is the None of what is missing."""

    codes: np.ndarray
    values: list[str | None]

    def map(self, meanings: Mapping[str, float], default: float = 0) -> np.ndarray:
        """The meaning of each text, whatever its letter case."""
        known = [meanings.get((value or "").strip().lower(), default) for value in self.values]
        return np.array(known, np.float32).take(self.codes)

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(self.codes[rows], self.values)

    def tolist(self) -> list[str | None]:
        return [self.values[code] for code in self.codes]


class _Format(NamedTuple):
    """A file can be parted between threads where `boundary` ends."""

    name: str
    tokens: Callable[..., tuple[int, int]]
    unescape: Callable[[str], str]
    boundary: bytes | None


class _Column(NamedTuple):
    table: int
    type: type
    parent_table: int | None = None


def _planned(schema: dict[Any, Any]) -> tuple[Plan, list[_Column], Any]:
    """The plan for the loops, the columns, and the schema with each column's number for its leaf."""
    nodes, columns, slots = [(tokenisers.SKIP, 0, 0, 0)], list[_Column](), 2**tokenisers.LINK_BITS
    plan = Plan(np.empty(0), np.zeros(slots, np.uint64), np.zeros(slots, np.int64))

    def add(shape: Any, table: int) -> Any:
        node, column = len(nodes), len(columns)
        if not isinstance(shape, dict):
            nodes.append((tokenisers.TEXT if shape is str else tokenisers.NUMBER, column, table, 0))
            columns.append(_Column(table, shape))
            return column
        numbered = {}
        if isinstance(shape, Rows):
            parent, table = table, sum(kind == tokenisers.ROWS for kind, *_ in nodes)
            nodes.append((tokenisers.ROWS, column, table, parent))
            columns.append(_Column(table, np.int32, parent))
            numbered["parent"] = column
        else:
            nodes.append((tokenisers.TUPLE if 0 in shape else tokenisers.GROUP, 0, 0, 0))
        for field, inner in shape.items():
            tokenisers.add_link(plan, node, field, len(nodes))
            numbered[field] = add(inner, table)
        return numbered

    numbered = add(schema, 0)
    return plan._replace(nodes=np.array(nodes, np.int64)), columns, numbered


def _blocks(file: Path, start: int, stop: int, least: Callable[[], int] = int) -> Iterator[bytes]:
    try:
        with FAST_OPENERS.get(file.suffix.lower(), partial(open, mode="rb"))(str(file)) as stream:
            if start:
                stream.seek(start)
            while block := stream.read(min(max(BLOCK_BYTES, least()), stop - start)):
                yield block
                start += len(block)
    except UNPACKING_ERRORS as error:
        raise BadFile(file, "cannot be unpacked: it is cut off or damaged") from error


class _Part:
    """The columns of the bytes of a file from `start` to `stop`, as lists of pieces."""

    def __init__(self, file: Path, form: _Format, plan: Plan, columns: list[_Column]) -> None:
        self.file, self.form, self.plan, self.columns = file, form, plan, columns
        tables, texts = 1 + max(column.table for column in columns), 2**tokenisers.TEXT_BITS
        self.progress = Progress(
            np.full((len(columns), BLOCK_ROWS), np.nan),
            filled=np.zeros(tables, np.int64),
            taken=np.zeros(tables, np.int64),
            state=np.zeros(3, np.int64),
            stack=np.zeros((tokenisers.DEEPEST, 2), np.int64),
            text_hashes=np.zeros(texts, np.uint64),
            text_codes=np.zeros(texts, np.int32),
            spans=np.zeros((tokenisers.MOST_TEXTS, 2), np.int64),
        )
        self.progress.stack[0] = tokenisers.ROOT, 0
        self.pieces: list[list[np.ndarray]] = [[] for _ in columns]
        self.texts: list[str] = []
        self.unfinished = 0

    def read(self, start: int, stop: int) -> "_Part":
        data, kept, at = np.empty(2 * BLOCK_BYTES + PADDING, np.uint8), 0, start
        # An unfinished token is scanned again with each block, so the blocks grow with it.
        for block in _blocks(self.file, start, stop, lambda: self.unfinished):
            if not (at or kept) and block.startswith(BYTE_ORDER_MARK):
                block, at = block.removeprefix(BYTE_ORDER_MARK), len(BYTE_ORDER_MARK)
            if (end := kept + len(block)) + PADDING > len(data):
                data = np.concatenate([data, data])
            data[kept:end], data[end : end + PADDING] = np.frombuffer(block, np.uint8), 0
            used = self._tokenise(data, end, at)
            at, kept = at + used, end - used
            data[:kept], self.unfinished = data[used:end], kept
            if kept > LONGEST_TOKEN_BYTES:
                raise self._broken(at)
        self._take_rows(keep=0)
        return self

    def _tokenise(self, data: np.ndarray, end: int, at: int) -> int:
        used = 0
        while True:
            why, used = self.form.tokens(data, used, end, self.plan, self.progress)
            for first, stop in self.progress.spans[len(self.texts) : self.progress.state[tokenisers.TEXTS]]:
                try:
                    self.texts.append(self.form.unescape(data[first:stop].tobytes().decode(errors="replace")))
                except json.JSONDecodeError:  # the loops pass over an escape without checking it
                    raise self._broken(at + int(first)) from None
            if why == tokenisers.MORE:
                return used
            if why == tokenisers.BROKEN:
                raise self._broken(at + used)
            if why == tokenisers.TOO_MANY_TEXTS:
                raise BadFile(self.file, f"has more than {tokenisers.MOST_TEXTS:,} different names and ids")
            self._take_rows(keep=1)

    def _take_rows(self, keep: int) -> None:
        """Empties the cells, but for the last `keep` rows of each table, which may have more to come."""
        cells, filled, taken = self.progress[:3]
        done = np.where(filled == BLOCK_ROWS, filled - keep, 0) if keep else filled.copy()
        for values, column, pieces in zip(cells, self.columns, self.pieces, strict=True):
            if count := done[column.table]:
                rows = np.fmax(values[:count], -1) if column.type is str else values[:count]
                with np.errstate(over="ignore"):
                    pieces.append(rows.astype(np.int32 if column.type is str else column.type))
                values[:keep], values[keep:] = values[count : count + keep], np.nan
        filled -= done
        taken += done
        if taken.sum() > MOST_ROWS:
            raise BadFile(self.file, f"has more than {MOST_ROWS:,} positions, which is more than one match")

    def _broken(self, at: int) -> BadFile:
        line = 1 + sum(block.count(b"\n") for block in _blocks(self.file, 0, at))
        return BadFile(self.file, f"cannot be read as {self.form.name}: line {line:,} is damaged or cut off")


def _cuts(file: Path, boundary: bytes | None) -> list[int]:
    cuts, size = {0, 2**62}, file.stat().st_size
    if boundary and not is_compressed(file):
        parts = min(THREADS, size // SMALLEST_PART_BYTES)
        with file.open("rb") as stream:
            for part in range(1, parts):
                at = stream.seek(size * part // parts)
                if found := re.search(boundary, stream.read(2**16)):
                    cuts.add(at + found.end())
    return sorted(cuts)


def _scan(file: Path, form: _Format, schema: dict[Any, Any]) -> tuple[Any, int]:
    """The columns, and how deep in brackets, elements or sections the file ends."""
    plan, columns, numbered = _planned(schema)
    with ThreadPoolExecutor(THREADS) as pool:
        spans = pairwise(_cuts(file, form.boundary))
        parts = list(pool.map(lambda span: _Part(file, form, plan, columns).read(*span), spans))
        if any(part.unfinished for part in parts):
            raise cut_off(file)
        codes: dict[str, int] = {}
        shared = [np.array([*(codes.setdefault(text, len(codes)) for text in part.texts), -1]) for part in parts]

        def joined(number: int) -> np.ndarray | Texts:
            table, kind, parent = columns[number]
            values = np.empty(sum(part.progress.taken[table] for part in parts), np.int32 if kind is str else kind)
            row = earlier_parents = 0
            for part, new_codes in zip(parts, shared, strict=True):
                while part.pieces[number]:
                    piece = part.pieces[number].pop(0)
                    if kind is str:
                        piece = np.take(new_codes, piece)
                    values[row : row + len(piece)] = piece + earlier_parents if earlier_parents else piece
                    row += len(piece)
                earlier_parents += 0 if parent is None else int(part.progress.taken[parent])
            return Texts(values, [*codes, None]) if kind is str else values

        whole = list(pool.map(joined, range(len(columns))))

    return _filled(numbered, whole), sum(part.progress.state[tokenisers.DEPTH] for part in parts)


def _filled(shape: Any, columns: list[Any]) -> Any:
    """A closure that called itself would keep the columns until garbage is collected, which is many matches later."""
    if isinstance(shape, dict):
        return {field: _filled(inner, columns) for field, inner in shape.items()}
    return columns[shape]


def cut_off(file: Path) -> BadFile:
    return BadFile(file, "is cut off: it ends in the middle of a record")


def _closed(file: Path, form: _Format, schema: dict[Any, Any]) -> Any:
    columns, depth = _scan(file, form, schema)
    if depth:
        raise cut_off(file)
    return columns


def _json_text(text: str) -> str:
    return json.loads(f'"{text}"') if "\\" in text else text


def scan_json(file: Path, schema: dict[Any, Any]) -> Any:
    """One JSON document, or JSON lines. Wherever the schema has an object, the file may have a list of them."""
    in_lines = re.match(r"\s*\{.*\}\s*\n\{", read_head(file))
    return _closed(file, _Format("JSON", tokenisers.json_tokens, _json_text, in_lines and rb"\n(?=\{)"), schema)


def scan_xml(file: Path, elements: dict[str, Rows]) -> Any:
    """The attributes of elements. The first kind of element is the parent of the others."""
    return _closed(file, _Format("XML", tokenisers.xml_tokens, html.unescape, rb">(?=\s*<\w)"), elements)


def scan_delimited(file: Path, what: str, sections: list[Rows]) -> list[Any]:
    """Lines such as `header:a,b;a,b;:c,d;`, with a table for each section. The header is the parent of the others."""
    form = _Format(what, tokenisers.delimited_tokens, str, rb"\n")
    columns, last_section = _scan(file, form, dict(enumerate(sections)))
    if 0 < last_section < len(sections) - 1 or any((table["parent"] < 0).any() for table in columns.values()):
        raise cut_off(file)
    return list(columns.values())
