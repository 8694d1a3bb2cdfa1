"""Reads one Parquet or Feather file for cleave, and sends its cells a block at a time, as Arrow holds them.

A block is its place, and then a piece of each of its columns. A piece is numbers and, if it has gaps, a
bitmap of those present. In a column of text they index a dictionary, whose new entries come first.
"""

from __future__ import annotations

import sys
from typing import Any

from cleave_arrow_files import Request, Table, is_text, read_feather, read_parquet
from cleave_channel import Channel, Refusal
from cleave_pyarrow import major_version, pa

Array = Any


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


def plain(array: Array, is_category: bool) -> Array:
    """As integers, floats or a dictionary of texts. The first cast loads pyarrow.compute, which is slow."""
    kind = value_type(array.type)
    if pa.types.is_dictionary(array.type):
        if is_text(kind):
            return array
        array, is_category = array.cast(kind), True
    if pa.types.is_boolean(kind):
        return pa.DictionaryArray.from_arrays(array.cast(pa.int8()), pa.array(["False", "True"]))
    if pa.types.is_duration(kind) or pa.types.is_time(kind):
        from pyarrow import compute

        in_a_second = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        ticks = array.cast(pa.int32() if kind.bit_width == 32 else pa.int64())
        return compute.divide(ticks.cast(pa.float64(), safe=False), in_a_second)
    if pa.types.is_timestamp(kind):
        array = array.cast(pa.timestamp(kind.unit))  # in UTC, if it has a zone
    if is_category or not is_number(kind):
        return array.cast(pa.large_string()).dictionary_encode()
    is_native = pa.types.is_integer(kind) or pa.types.is_floating(kind)
    return array if is_native else array.cast(pa.float64(), safe=False)


def send_numbers(channel: Channel, array: Array) -> None:
    present, numbers = array.buffers()
    size, first, end = array.type.bit_width // 8, array.offset, array.offset + len(array)
    has_gaps = array.null_count > 0
    channel.send(
        {"type": str(array.type), "first_bit": first % 8 if has_gaps else None},
        numbers[first * size : end * size],
        present[first // 8 : (end + 7) // 8] if has_gaps else b"",
    )


class ColumnSender:
    def __init__(self, channel: Channel, is_category: bool) -> None:
        self.channel = channel
        self.is_category = is_category
        self.sent: Array = None  # the last piece's dictionary

    def send(self, typed: Array) -> None:
        array = plain(typed, self.is_category)
        if pa.types.is_dictionary(array.type):
            self.send_dictionary(array.dictionary)
            send_numbers(self.channel, array.indices)
        else:
            self.channel.send(None)
            send_numbers(self.channel, array)

    def send_dictionary(self, texts: Array) -> None:
        goes_on = self.sent is not None and texts[: len(self.sent)].equals(self.sent)
        kept = len(self.sent) if goes_on else 0
        self.sent, new = texts, texts[kept:]
        self.channel.send({"kept": kept, "new": len(new)})
        if len(new) == 0:
            return
        if new.null_count > 0 or str(new.type) == "string_view":
            new = new.cast(pa.large_string()).fill_null("")
        _, starts, letters = new.buffers()
        kind = pa.int32() if pa.types.is_string(new.type) else pa.int64()
        bounds = pa.Array.from_buffers(kind, len(new) + 1, [None, starts], offset=new.offset)
        send_numbers(self.channel, bounds)
        self.channel.send_bytes((letters or b"")[bounds[0].as_py() : bounds[-1].as_py()])


def send_table(channel: Channel, request: Request) -> None:
    if major_version() < 15:
        # Before 14.0.1, it unpickles what a file tells it to.
        raise Refusal(
            f"needs pyarrow 15 or later to be read safely, but {sys.executable} has {pa.__version__}",
            f"upgrade it, as with `{sys.executable} -m pip install -U pyarrow`",
        )
    pa.set_cpu_count(request["threads"])
    read = read_parquet if request["format"] == "parquet" else read_feather
    table = read(pa.memory_map(request["path"]), request)
    notes: list[str] = []
    chosen = chosen_columns(table, notes)
    fields = [table.schema.field(number) for number in chosen]
    names = [field.name for field in fields]
    dates = [pa.types.is_temporal(value_type(field.type)) for field in fields]
    channel.send({"rows": table.rows, "names": names, "dates": dates, "notes": notes})
    # Parquet keeps categories of numbers as plain numbers, and only pandas' notes tell them apart.
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    categories = {
        column.get("field_name") for column in described if column.get("pandas_type") == "categorical"
    }
    senders = [ColumnSender(channel, name in categories) for name in names]
    for row, column, arrays in table.blocks(chosen) if chosen else []:
        channel.send({"row": row, "column": column, "rows": len(arrays[0]), "columns": len(arrays)})
        for number, array in enumerate(arrays, column):
            senders[number].send(array)
    channel.send(None)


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
