"""A solver for the small symmetric systems of Newton's method."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from ..jit import inner_loop
from ..lanes import address, intrinsic

# A tile of the system that the processor's registers can hold.
ROWS, COLUMNS = 4, 16
_ROW = ir.VectorType(ir.DoubleType(), COLUMNS)


@intrinsic
def _eliminate(context: Any, system: Any, corner: Any, inverses: Any, pivots: Any) -> Any:
    """Subtract the `pivots`' rows, each in its multiple, from the tile at `corner`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        matrix, inverse, listed = (
            context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 2, 3)
        )
        top, left = cgutils.unpack_tuple(builder, args[1])
        width, fast = builder.extract_value(matrix.shape, 1), ["contract"]

        def cells(row: Any, column: Any) -> Any:
            place = args[0], builder.add(builder.mul(row, width), column)
            return address(context, builder, signature, place, _ROW)

        def spread(pointer: Any) -> Any:
            first = builder.insert_element(_ROW(None), builder.load(pointer), ir.IntType(32)(0))
            return builder.shuffle_vector(
                first, first, ir.VectorType(ir.IntType(32), COLUMNS)(None)
            )

        rows = [builder.add(top, top.type(r)) for r in range(ROWS)]
        tile = [
            cgutils.alloca_once_value(builder, builder.load(cells(r, left), align=8)) for r in rows
        ]
        with cgutils.for_range(builder, listed.nitems) as loop:
            k = builder.load(builder.gep(listed.data, [loop.index]))
            scale = spread(builder.gep(inverse.data, [k]))
            source = builder.fmul(builder.load(cells(k, left), align=8), scale)
            for row, kept in zip(rows, tile, strict=True):
                factor = spread(builder.gep(matrix.data, [builder.add(builder.mul(k, width), row)]))
                product = builder.fmul(factor, source, flags=fast)
                builder.store(builder.fsub(builder.load(kept), product, flags=fast), kept)
        for row, kept in zip(rows, tile, strict=True):
            builder.store(builder.load(kept), cells(row, left), align=8)

    return types.void(system, corner, inverses, pivots), emit


@inner_loop
def solve_symmetric(
    system: NDArray[np.float64], solution: NDArray[np.float64], pivots: NDArray[np.int64]
) -> None:
    """Gaussian elimination on the upper triangle of `system`, whose last column is the right side.

    There is no pivoting, so every leading block must be regular. `system` is overwritten, and so is
    `pivots`, which is as long as `solution`.
    """
    size = len(solution)
    # Unsigned indices spare the check for negative ones, which would stop vectorisation.
    end = np.uint64(size + 1)
    inverses, done = solution, 0
    for i in range(size):
        # Tiles start from the right, so the last reaches into the lower triangle, which is unused.
        if i % ROWS == 0 and COLUMNS <= i <= size - ROWS:
            count = 0
            for k in range(np.uint64(i)):
                pivots[np.uint64(count)], needed = k, False
                for row in range(ROWS):
                    needed |= system[k, np.uint64(i + row)] != 0.0
                count += needed
            for right in range(size + 1, i, -COLUMNS):
                _eliminate(system, (i, right - COLUMNS), inverses, pivots[:count])
            done = i
        elif i % ROWS == 0:
            done = 0
        for k in range(np.uint64(done), np.uint64(i)):
            factor = system[k, i] * inverses[k]
            if factor != 0.0:
                for j in range(np.uint64(i), end):
                    system[i, j] -= factor * system[k, j]
        inverses[i] = 1.0 / system[i, i]
    for k in range(size - 1, -1, -1):
        total = system[k, size]
        for j in range(np.uint64(k + 1), np.uint64(size)):
            total -= system[k, j] * solution[j]
        solution[k] = total * inverses[k]
