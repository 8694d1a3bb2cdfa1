"""Parquet and Feather files, read a block at a time, so that each block reuses the memory of the last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from cleave_channel import Refusal
from cleave_pyarrow import pa

Request = dict[str, Any]

MOST_BLOCK_ROWS = 2**16
LEAST_BLOCK_ROWS = 2**13  # where the file has smaller batches
BLOCK_CELLS = 2**22


class Block(NamedTuple):
    row: int  # of its first cell
    column: int  # among those wanted
    arrays: list[Any]


class Table(NamedTuple):
    schema: Any
    rows: int
    blocks: Callable[[list[int]], Iterator[Block]]  # of the columns with the given numbers


def is_text(kind: Any) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def check_size(cells: int, size: int, request: Request) -> None:
    if cells > request["most_cells"] or size > request["most_bytes"]:
        raise Refusal(
            f"unpacks to over {request['most_cells']:,} cells or {request['most_bytes']:,} bytes, "
            "the limit for a file of its size on this machine",
            "use fewer rows or columns, or write it without compression",
        )


def runs_of(batches: Iterable[Any]) -> Iterator[Any]:
    """Tables of consecutive batches, enough for the cost of a block not to matter."""
    run, rows = [], 0
    for batch in batches:
        batch.validate(full=True)
        run.append(batch)
        rows += batch.num_rows
        if rows >= LEAST_BLOCK_ROWS:
            yield pa.Table.from_batches(run)
            run, rows = [], 0
    if rows > 0:
        yield pa.Table.from_batches(run)


def blocks_of(
    batches: Iterable[Any], keys: Iterable[int | str], rows: int, column: int = 0
) -> Iterator[Block]:
    """Takes the columns `keys` of batches that should have `rows` in all."""
    row = 0
    for run in runs_of(batches):
        if row + run.num_rows > rows:
            raise ValueError(f"it has more than the {rows} rows that it states")
        chunked = (run.column(key).chunks for key in keys)
        arrays = [chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks) for chunks in chunked]
        for first in range(0, run.num_rows, MOST_BLOCK_ROWS):
            yield Block(row + first, column, [array.slice(first, MOST_BLOCK_ROWS) for array in arrays])
        row += run.num_rows
    if row < rows:
        raise ValueError(f"it has {row} of the {rows} rows that it states")


def read_parquet(file: Any, request: Request) -> Table:
    from pyarrow import parquet

    reader = parquet.ParquetFile(file)
    about = reader.metadata
    rows = about.num_rows
    size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    check_size(rows * about.num_columns, size, request)
    # A long text that many rows share must not be unpacked for each of them.
    texts = [field.name for field in reader.schema_arrow if is_text(field.type)]
    reader = parquet.ParquetFile(file, metadata=about, read_dictionary=texts)
    names = reader.schema_arrow.names

    def blocks(numbers: list[int]) -> Iterator[Block]:
        if len(set(names)) < len(names):
            yield from blocks_of(reader.iter_batches(MOST_BLOCK_ROWS), numbers, rows)
            return
        step = BLOCK_CELLS // min(max(rows, LEAST_BLOCK_ROWS), MOST_BLOCK_ROWS)
        for first in range(0, len(numbers), step):
            wanted = [names[number] for number in numbers[first : first + step]]
            yield from blocks_of(reader.iter_batches(MOST_BLOCK_ROWS, columns=wanted), wanted, rows, first)

    return Table(reader.schema_arrow, rows, blocks)


def read_feather(file: Any, request: Request) -> Table:
    if file.read(4) == b"FEA1":
        from pyarrow import feather

        whole = feather.read_table(file)  # the first version, which has no compression
        return Table(
            whole.schema, len(whole), lambda numbers: blocks_of(whole.to_batches(), numbers, len(whole))
        )
    schema = pa.ipc.open_file(file).schema

    def batches(numbers: list[int]) -> Iterator[Any]:
        reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(included_fields=numbers))
        cells, size = 0, 0
        for batch in map(reader.get_batch, range(reader.num_record_batches)):
            cells += batch.num_rows * len(schema)
            size += batch.nbytes
            check_size(cells, size, request)
            yield batch

    # The file does not state how many rows it has, but one column shows it.
    rows = sum(batch.num_rows for batch in batches([0] if schema else []))

    def blocks(numbers: list[int]) -> Iterator[Block]:
        places = {number: place for place, number in enumerate(sorted(numbers))}
        return blocks_of(batches(list(places)), [places[number] for number in numbers], rows)

    return Table(schema, rows, blocks)
