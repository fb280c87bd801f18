"""Columns into a table, as fast as SQLite takes them."""

from collections.abc import Sequence
from typing import Any

import apsw
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nextword.pipeline.arrays import Ints

ROWS_PER_STATEMENT = 500
_ROWS_PER_BLOCK = 20 * ROWS_PER_STATEMENT
_PACKED_BITS = 63


def insert(connection: apsw.Connection, table: str, columns: Sequence[Any] | Ints) -> None:
    """Add rows from NumPy or Arrow columns. It is fastest if they come in the table's key order."""
    row = f"({', '.join('?' * len(columns))})"
    # OR FAIL spares SQLite the journal with which it could undo half a statement.
    start = f"INSERT OR FAIL INTO {table} VALUES "
    many = start + ", ".join([row] * ROWS_PER_STATEMENT)
    for first in range(0, len(columns[0]), _ROWS_PER_BLOCK):
        block = [_values(column[first : first + _ROWS_PER_BLOCK]) for column in columns]
        are_integers = all(column.dtype.kind in "iu" for column in block)
        rows = np.empty((len(block[0]), len(block)), np.int64 if are_integers else object)
        for place, column in enumerate(block):
            rows[:, place] = column
        whole = len(rows) - len(rows) % ROWS_PER_STATEMENT
        connection.executemany(
            many, rows[:whole].reshape(-1, ROWS_PER_STATEMENT * len(block)).tolist()
        )
        connection.executemany(start + row, rows[whole:].tolist())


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


def _values(column: Any) -> NDArray[Any]:
    if not isinstance(column, pa.Array):
        return np.asarray(column)
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), object)  # NumPy would make floats of them
    return np.asarray(column.to_numpy(zero_copy_only=False))
