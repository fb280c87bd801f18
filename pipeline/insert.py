"""Columns into a table, as fast as SQLite takes them."""

from collections.abc import Sequence
from typing import Any

import apsw
import numpy as np
import pyarrow as pa

from nextword.pipeline.arrays import Ints

ROWS_PER_STATEMENT = 250
_ROWS_PER_BLOCK = 40 * ROWS_PER_STATEMENT
_PACKED_BITS = 63


def insert(connection: apsw.Connection, table: str, columns: Sequence[Any]) -> None:
    """Add rows from NumPy or Arrow columns. It is fastest if they come in the table's key order."""
    width = len(columns)
    row = f"({', '.join('?' * width)})"
    # OR FAIL spares SQLite the journal with which it could undo half a statement.
    start = f"INSERT OR FAIL INTO {table} VALUES "
    many, size = start + ", ".join([row] * ROWS_PER_STATEMENT), width * ROWS_PER_STATEMENT
    for first in range(0, len(columns[0]), _ROWS_PER_BLOCK):
        block = [_values(column[first : first + _ROWS_PER_BLOCK]) for column in columns]
        values: list[object] = [None] * (width * len(block[0]))
        for place, column in enumerate(block):
            values[place::width] = column
        whole = len(values) - len(values) % size
        connection.executemany(many, (values[i : i + size] for i in range(0, whole, size)))
        rest = range(whole, len(values), width)
        connection.executemany(start + row, (values[i : i + width] for i in rest))


def insert_packed(connection: apsw.Connection, table: str, columns: Ints) -> None:
    """Add rows of a few integers. Each travels as one number, and Python's lock stays free."""
    if not columns.size:
        return
    least = columns.min(axis=1)
    widths = [int(span).bit_length() for span in columns.max(axis=1) - least]
    if sum(widths) > _PACKED_BITS:
        # Rows in key order span less when they are fewer. One row spans nothing.
        for half in np.array_split(columns, 2, axis=1):
            insert_packed(connection, table, half)
        return
    packed = np.zeros(columns.shape[1], np.int64)
    fields: list[int] = []
    shift = 0
    for column, base, width in zip(columns, least.tolist(), widths, strict=True):
        packed |= (column - base) << shift
        fields += (shift, (1 << width) - 1, base)
        shift += width
    unpacked = ", ".join(["(value >> ? & ?) + ?"] * len(columns))
    connection.execute(
        f"INSERT OR FAIL INTO {table} SELECT {unpacked} FROM carray(?)",
        (*fields, apsw.carray(packed)),
    )


def _values(column: Any) -> list[object]:
    if isinstance(column, pa.Array) and (
        not column.null_count or pa.types.is_large_string(column.type)
    ):
        column = column.to_numpy(zero_copy_only=False)  # several times as fast as Arrow's own
    values: list[object] = column.tolist()
    return values
