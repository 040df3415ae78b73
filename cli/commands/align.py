"""``misheard align``."""

from typing import Annotated

from typer import Argument, Option, echo

from ..options import common as options
from ..options.groups import grouped
from ..options.text import Phonemic, Spelling, phonemic_alphabet

EXAMPLE = """Example: misheard align "She'll only be gone" "She won't let go" --all"""


@grouped
def align(
    *,
    stimulus: Annotated[str, Argument(help="What was said.")],
    response: Annotated[str, Argument(help="What the subject typed.")],
    costs: options.CostTable = "visual",
    show_all: Annotated[bool, Option("--all", help="List the alignments of equal cost.")] = False,
    limit: Annotated[int, Option(metavar="N", help="The most that --all lists.")] = 20,
    phonemic: Phonemic = None,
    spelling: Spelling,
) -> None:
    """Align one response with its stimulus, phoneme by phoneme."""
    import xarray as xr

    from ... import datasets, engine
    from ...engine.studies.quick_comparison import described
    from ..running import running

    cost_table = engine.load_costs(costs, language=spelling.language)
    trial = datasets.add_phonemes(
        xr.Dataset({"stimulus": ("trial", [stimulus]), "response": ("trial", [response])}),
        phonemic=phonemic_alphabet(phonemic, cost_table.symbols, spelling.language),
        **spelling.keywords(),
        locate=lambda _: "misheard align",
    )
    with running():
        listed = engine.list_alignments(
            trial["stimulus_phonemes"].item(),
            trial["response_phonemes"].item(),
            costs=cost_table,
            limit=limit if show_all else 1,
        )

    for row in listed.to_dataframe().to_dict("records"):
        echo(described(row) + "\n")
    cost, count = (listed[name].values[0] for name in ("cost", "n_alignments"))
    if count == 1:
        echo(f"Cost {cost}. No other alignment is as cheap.")
    else:
        hint = "" if show_all else " --all lists them."
        echo(f"Cost {cost}. {count:,} alignments have this cost.{hint}")
    echo(f"Costs: {cost_table.name}. {cost_table.about}")
    for note in trial.attrs["notes"].splitlines():
        echo(note)
