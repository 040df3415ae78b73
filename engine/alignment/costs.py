"""The price of each elementary alignment (Bernstein et al. 1994, I.B and II.A)."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ...lexicon import MisheardError
from ..kernels.lanes import TABLE
from ..kernels.recurrence import Prices

if TYPE_CHECKING:
    import xarray as xr

MAX_SYMBOLS = 250
MAX_DECIMALS = 6
# The longest pair's total then stays below 2**63.
MAX_UNITS = 10**14


class Costs:
    """A cost table. A run of k insertions, or of k deletions, costs ``gap_open + k * indel``.

    Parameters
    ----------
    symbols
        The phonemes: a string of one-character symbols, or a list of any symbols.
    substitution
        Stimulus x response costs, in the order of `symbols`. It need not be symmetric.
    indel
        The cost of each insertion and deletion.
    gap_open
        The augmented algorithm's cost for opening a run. Zero gives the basic recurrence.
    name, about
        What outputs call the table, and a sentence on what it assumes.

    Notes
    -----
    Costs are rounded to six decimals and added as whole numbers, so that ties are exact.

    Examples
    --------
    >>> Costs("pb", [[0, 0.5], [0.5, 0]], indel=1, gap_open=2)
    <Costs 'custom': 2 symbols, indel 1, gap_open 2>
    """

    def __init__(
        self,
        symbols: Sequence[str],
        substitution: ArrayLike,
        indel: float,
        gap_open: float = 0,
        *,
        name: str = "custom",
        about: str = "",
    ) -> None:
        self.symbols = _checked_symbols(symbols)
        self.name, self.about = name, about
        size = len(self.symbols)
        table = np.asarray(substitution, dtype=float)
        if table.shape != (size, size):
            raise MisheardError(
                f"substitution has shape {table.shape}, but {size} symbols need ({size}, {size})."
            )
        units, self._step, self._scale = _whole_units(np.append(table, [indel, gap_open]))
        self._units = units[:-2].reshape(size, size)
        self._indel, self._gap_open = map(int, units[-2:])

    @property
    def substitution(self) -> np.ndarray:
        """A copy of the stimulus x response costs."""
        return self.from_units(self._units.copy())

    @property
    def indel(self) -> float:
        """The cost of each insertion and deletion."""
        return self.from_units(np.array(self._indel)).item()

    @property
    def gap_open(self) -> float:
        """The cost for opening a run of insertions or of deletions."""
        return self.from_units(np.array(self._gap_open)).item()

    def __repr__(self) -> str:
        return (
            f"<Costs {self.name!r}: {len(self.symbols)} symbols, indel {self.indel:g}, "
            f"gap_open {self.gap_open:g}>"
        )

    def to_dataset(self) -> "xr.Dataset":
        """The table as a study stores it."""
        import xarray as xr

        return xr.Dataset(
            {
                "substitution": (("stimulus_symbol", "response_symbol"), self.substitution),
                "indel": self.indel,
                "gap_open": self.gap_open,
            },
            {"stimulus_symbol": list(self.symbols), "response_symbol": list(self.symbols)},
            {"name": self.name, "about": self.about},
        )

    @classmethod
    def from_dataset(cls, stored: "xr.Dataset") -> "Costs":
        """The table that `to_dataset` gave, such as a study's ``costs`` group."""
        return cls(
            stored["stimulus_symbol"].values.tolist(),
            stored["substitution"].values,
            stored["indel"].item(),
            stored["gap_open"].item(),
            name=stored.attrs["name"],
            about=stored.attrs["about"],
        )

    def from_units(self, units: np.ndarray) -> np.ndarray:
        """The costs that the kernels' whole numbers stand for: integers if the table's all are."""
        if self._step != 1:
            units = units * (np.int64(self._step) if self._scale == 1 else float(self._step))
        return units if self._scale == 1 else units / self._scale

    @cached_property
    def column_units(self) -> np.ndarray:
        """Each column's cost in whole units, without any opening. The last code is the indel's."""
        return np.pad(self._units, (0, 1), constant_values=self._indel)

    @cached_property
    def prices(self) -> Prices:
        """The table for the kernels, in the narrowest lanes that cannot overflow."""
        size, indel, gap_open = len(self.symbols), self._indel, self._gap_open
        largest = max(3 * gap_open + 1, gap_open + 2 * indel, size)
        dtype = np.min_scalar_type(-1 - largest)
        table = np.zeros((size, -(-size // TABLE) * TABLE), dtype)
        # A substitution that costs more than two separate indels is never used, however dear.
        table[:, :size] = np.minimum(self._units - 2 * indel, 2 * gap_open + 1)
        return Prices(table, indel, gap_open)


def _checked_symbols(symbols: Sequence[str]) -> tuple[str, ...]:
    if not 0 < len(symbols) <= MAX_SYMBOLS:
        raise MisheardError(f"A cost table has 1 to {MAX_SYMBOLS} symbols, not {len(symbols):,}.")
    listed = list(symbols)
    for symbol in listed:
        if not isinstance(symbol, str) or not re.fullmatch(r"[^\s#\0]+", symbol) or symbol == "-":
            raise MisheardError(
                f"{symbol!r} cannot be a symbol. A symbol is text without a space or '#', which "
                "mark word boundaries, and is not '-', which marks an indel."
            )
        if listed.count(symbol) > 1:
            raise MisheardError(f"The symbol {symbol!r} is listed twice. List each one once.")
    return tuple(map(str, listed))


def _whole_units(values: np.ndarray) -> tuple[np.ndarray, int, int]:
    """The smallest whole numbers for which ``values == units * step / scale``."""
    bad = values[~(np.isfinite(values) & (values >= 0))]
    if len(bad):
        raise MisheardError(f"Costs must be finite and not negative, but one is {bad[0]:g}.")
    fractions = (values % 1).round(MAX_DECIMALS)
    decimals = next(
        (d for d in range(MAX_DECIMALS) if (fractions.round(d) == fractions).all()), MAX_DECIMALS
    )
    scaled = np.rint(values * 10**decimals)
    if scaled.max() > MAX_UNITS:
        raise MisheardError(
            f"The cost {values.max():g} has more than 14 digits at the table's {decimals} "
            "decimals. Divide the costs by a common factor, or round them."
        )
    units = scaled.astype(np.int64)
    step = int(np.gcd.reduce(units)) or 1
    return units // step, step, 10**decimals
