"""Reads one Parquet or Feather file for cleave, and sends its columns as doubles.

A column of text is sent as its distinct values, and each row's index among them.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from cleave_channel import Channel, Refusal, missing_module


class NoPandas:
    """pyarrow loads pandas if it can, which takes longer than reading most files."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


sys.meta_path.insert(0, NoPandas())

try:
    import pyarrow as pa
    import pyarrow.compute as pc
except ModuleNotFoundError:
    Channel().refuse_request(Refusal(f"needs pyarrow to be read, but {missing_module('pyarrow')}"))

Column = Any
Request = dict[str, Any]

CELL_BYTES = 8
LARGEST_EXACT_INTEGER = 2**53
CELLS_AT_ONCE = 2**21


class Table(NamedTuple):
    schema: Any
    rows: int
    columns: Callable[[list[int]], Iterator[Column]]  # those with the given numbers


def whole(table: Any) -> Table:
    return Table(table.schema, table.num_rows, lambda numbers: map(table.column, numbers))


def check_size(cells: int, size: int, request: Request) -> None:
    if cells > request["most_cells"] or size > request["most_bytes"]:
        raise Refusal(
            f"unpacks to over {request['most_cells']:,} cells or {request['most_bytes']:,} bytes, "
            "the limit for a file of its size on this machine",
            "use fewer rows or columns, or write it without compression",
        )


def read_parquet(file: Any, request: Request) -> Table:
    from pyarrow import parquet

    reader = parquet.ParquetFile(file)
    about = reader.metadata
    size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    check_size(about.num_rows * about.num_columns, size, request)
    # A long text that many rows share must not be unpacked for each of them.
    texts = [field.name for field in reader.schema_arrow if is_text(field.type)]
    reader = parquet.ParquetFile(file, metadata=about, read_dictionary=texts)
    names = reader.schema_arrow.names
    if len(set(names)) < len(names):
        return whole(reader.read())

    # A few at a time reuse their memory, and cleave takes them while the next are read.
    def columns(numbers: list[int]) -> Iterator[Column]:
        step = max(request["threads"], CELLS_AT_ONCE // max(about.num_rows, 1))
        for first in range(0, len(numbers), step):
            wanted = [names[number] for number in numbers[first : first + step]]
            yield from map(reader.read(wanted).column, wanted)

    return Table(reader.schema_arrow, about.num_rows, columns)


def read_feather(file: Any, request: Request) -> Table:
    if file.read(4) == b"FEA1":
        from pyarrow import feather

        return whole(feather.read_table(file))  # the first version, which has no compression
    reader = pa.ipc.open_file(file)
    batches, cells, size = [], 0, 0
    for index in range(reader.num_record_batches):
        batches.append(batch := reader.get_batch(index))
        cells += batch.num_rows * batch.num_columns
        size += batch.nbytes
        check_size(cells, size, request)
    return whole(pa.Table.from_batches(batches, reader.schema))


def is_text(kind: Any) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def is_number(kind: Any) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null)
    return any(test(kind) for test in tests)


def value_type(kind: Any) -> Any:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def chosen_columns(table: Table, notes: list[str]) -> list[int]:
    """A pandas index goes first, as in its CSV files, so that the last column is still the frame's."""
    index = [
        name
        for name in (table.schema.pandas_metadata or {}).get("index_columns", [])
        if isinstance(name, str)
    ]
    chosen = []
    for number, field in enumerate(table.schema):
        kind = value_type(field.type)
        if field.name in index and field.name.startswith("__index_level_"):
            notes.append("left out pandas' index")
        elif is_number(kind) or is_text(kind) or pa.types.is_boolean(kind) or pa.types.is_temporal(kind):
            chosen.append(number)
        else:
            notes.append(f"left out the column '{field.name}', whose cells are of the type {field.type}")
    names = table.schema.names
    return sorted(chosen, key=lambda number: names[number] not in index)


def would_lose_digits(column: Column) -> bool:
    if not pa.types.is_integer(column.type) or column.type.bit_width < 64:
        return False
    return any(abs(end or 0) >= LARGEST_EXACT_INTEGER for end in pc.min_max(column).as_py().values())


def plain(column: Column, is_category: bool) -> Column:
    """The column as numbers or as text."""
    kind = value_type(column.type)
    if is_text(kind):
        return column if pa.types.is_dictionary(column.type) else column.cast(pa.large_string())
    column = column.cast(kind)
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    if pa.types.is_duration(kind) or pa.types.is_time(kind):
        in_a_second = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        ticks = column.cast(pa.int32() if kind.bit_width == 32 else pa.int64())
        return pc.divide(ticks.cast(pa.float64(), safe=False), in_a_second)
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp(kind.unit))  # in UTC, if it has a zone
    return (
        column.cast(pa.string())
        if is_category or pa.types.is_temporal(kind) or would_lose_digits(column)
        else column
    )


def send_column(channel: Channel, name: str, typed: Column, is_category: bool) -> None:
    column = plain(typed, is_category or pa.types.is_dictionary(typed.type))
    texts = None
    chunks = column.chunks
    if not is_number(column.type):
        # The categories may differ between row groups.
        chunks = column.dictionary_encode().unify_dictionaries().chunks
        texts = [text or "" for text in chunks[0].dictionary.to_pylist()] if chunks else []
        chunks = [chunk.indices for chunk in chunks]
    doubles = [chunk.cast(pa.float64(), safe=False) for chunk in chunks if len(chunk) > 0]
    filled = [chunk.fill_null(float("nan")) if chunk.null_count > 0 else chunk for chunk in doubles]
    channel.send(
        {"name": name, "texts": texts, "dates": pa.types.is_temporal(value_type(typed.type))},
        *(chunk.buffers()[1].slice(chunk.offset * CELL_BYTES, len(chunk) * CELL_BYTES) for chunk in filled),
    )


def send_table(channel: Channel, request: Request) -> None:
    if tuple(int(part) for part in pa.__version__.split(".")[:2]) < (15, 0):
        # Before 14.0.1, it unpickles what a file tells it to.
        raise Refusal(
            f"needs pyarrow 15 or later to be read safely, but {sys.executable} has {pa.__version__}",
            f"upgrade it, as with `{sys.executable} -m pip install -U pyarrow`",
        )
    pa.set_cpu_count(request["threads"])
    read = read_parquet if request["format"] == "parquet" else read_feather
    table = read(pa.OSFile(request["path"]), request)
    notes: list[str] = []
    chosen = chosen_columns(table, notes)
    channel.send({"rows": table.rows, "columns": len(chosen), "notes": notes})
    names = table.schema.names
    # Parquet keeps categories of numbers as plain numbers, and only pandas' notes tell them apart.
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    categories = {
        column.get("field_name") for column in described if column.get("pandas_type") == "categorical"
    }
    for number, column in zip(chosen, table.columns(chosen)):
        column.validate(full=True)
        if len(column) != table.rows:
            raise ValueError(f"the column '{names[number]}' has {len(column)} rows of {table.rows}")
        send_column(channel, names[number], column, names[number] in categories)


def main(channel: Channel) -> None:
    request = channel.receive()
    try:
        send_table(channel, request)
    except Refusal as refusal:
        channel.send_failure(str(refusal))
    except (pa.ArrowException, OSError, ValueError) as error:
        problem = f"is damaged, or no {request['format'].title()} file: {str(error).strip()}"
        channel.send_failure(str(Refusal(problem, "write it again, or save the table as CSV")))


if __name__ == "__main__":
    main(Channel())
