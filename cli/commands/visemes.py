"""``misheard visemes``."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from ..options.groups import grouped
from ..options.labels import Labels
from ..options.pooled import FILES, Typed
from ..options.reading import Counts

EXAMPLE = "Example: misheard visemes consonants.csv"


@grouped
def visemes(
    *,
    files: Annotated[list[Path], FILES],
    criterion: Annotated[
        float, Option(metavar="SHARE", help="The least share of responses within a viseme.")
    ] = 0.75,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also write them as a CSV.")
    ] = None,
    typed: Typed = None,
    reading: Counts,
    labels: Labels,
) -> None:
    """Cluster stimuli into visemes: groups that are confused with one another."""
    from ... import datasets, engine
    from ...datasets.study.counts import resolve_labels
    from ...lexicon.inventory import INDEL
    from ..pooled_counts import pooled_counts
    from ..running import running

    with running():
        counts = pooled_counts(files, reading, labels, typed)
    found = engine.find_visemes(
        resolve_labels(counts, **labels.keywords()), criterion=criterion
    ).to_dataframe()

    echo("Viseme  Within  Stimuli")
    for number, members in found.groupby("viseme"):
        echo(f"{number:6}  {members['within'].iloc[0]:6.1%}  {' '.join(members.index)}")
    if left_out := [
        label for label in counts["stimulus"].values if label not in (*found.index, INDEL)
    ]:
        echo(f"Left out, as no phonemes or for lack of data: {' '.join(left_out)}")
    for note in counts.attrs["notes"].splitlines():
        echo(note)
    if output:
        datasets.write_file(
            output,
            found.reset_index(),
            inputs=[*files, *reading.inputs, *filter(None, [labels.label_map])],
        )
