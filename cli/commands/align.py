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
    # None of these imports pandas or xarray, which would take longer than all the rest.
    from ...datasets.layouts.texts import Texts, transcribe_study
    from ...engine.alignment.description import described
    from ...engine.alignment.presets import load_costs
    from ...engine.alignment.ties import tied
    from ..running import running

    cost_table = load_costs(costs, language=spelling.language)
    done = transcribe_study(
        Texts([stimulus], [1], lambda _: "misheard align, stimulus"),
        Texts([response], [1], lambda _: "misheard align, response"),
        phonemic=phonemic_alphabet(phonemic, costs, cost_table.symbols, spelling.language),
        **spelling.keywords(),
    )
    with running():
        [said], [heard] = done.said.phonemes, done.heard.phonemes
        listed = tied(said, heard, cost_table, limit if show_all else 1)
        columns = dict(zip(("stimulus_aligned", "response_aligned"), listed.shown(), strict=True))
        columns |= listed.scores

    for row in zip(*columns.values(), strict=True):
        echo(described(dict(zip(columns, row, strict=True))) + "\n")
    cost, count = columns["cost"][0], listed.n_alignments[0]
    if count == 1:
        echo(f"Cost {cost}. No other alignment is as cheap.")
    else:
        hint = "" if show_all else " --all lists them."
        echo(f"Cost {cost}. {count:,} alignments have this cost.{hint}")
    echo(f"Costs: {cost_table.name}. {cost_table.about}")
    for note in done.summary:
        echo(note)
