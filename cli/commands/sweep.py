"""``misheard sweep``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..options import common as options
from ..options.groups import grouped
from ..options.reading import Rows
from ..options.text import Phonemic, Spelling, phonemic_alphabet

EXAMPLE = "Example: misheard sweep trials.csv --costs costs.csv --max-phonemes 50"


@grouped
def sweep(
    *,
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Tables of stimuli and responses.")
    ],
    costs: options.CostTable = "visual",
    gap_open: Annotated[
        list[float] | None,
        Option(metavar="COST", help="An opening to try; repeat it. By default 0 to 4 indels."),
    ] = None,
    max_phonemes: Annotated[
        int | None, Option(metavar="N", help="Leave out stimuli that are longer.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also write the table as a CSV.")
    ] = None,
    phonemic: Phonemic = None,
    reading: Rows,
    spelling: Spelling,
) -> None:
    """Count equal-cost alignments over a range of gap-opening costs."""
    from ... import datasets, engine
    from ..running import running

    cost_table = engine.load_costs(costs, language=spelling.language)
    with running():
        trials = datasets.read_trials(
            files,
            subject="none",
            condition="none",
            phonemic=phonemic_alphabet(phonemic, costs, cost_table.symbols, spelling.language),
            **vars(reading),
            **spelling.keywords(),
        )
        swept = engine.sweep_gap_open(
            trials, costs=cost_table, gap_open=gap_open or None, max_phonemes=max_phonemes
        )
    rows = swept.to_dataframe().reset_index()

    formats = {"gap_open": "{:g}".format, "mean_alignments": "{:,.2f}".format}
    echo(rows.to_string(index=False, formatters=formats))  # pyright: ignore[reportArgumentType]
    echo(f"Costs: {cost_table.name}, whose gap_open is {cost_table.gap_open:g}. {cost_table.about}")
    echo(trials.attrs["notes"])
    if output:
        inputs = [*files, *reading.inputs, *filter(None, [spelling.lexicon, costs])]
        datasets.write_file(output, rows.assign(costs=cost_table.name), inputs=inputs)
