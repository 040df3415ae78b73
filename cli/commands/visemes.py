"""``misheard visemes``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..options.groups import grouped
from ..options.labels import Labels
from ..options.reading import Counts

EXAMPLE = "Example: misheard visemes consonants.csv"


@grouped
def visemes(
    *,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Confusion matrices, counts or trials. All are pooled."),
    ],
    criterion: Annotated[
        float, Option(metavar="SHARE", help="The least share of responses within a viseme.")
    ] = 0.75,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also write them as a CSV.")
    ] = None,
    reading: Counts,
    labels: Labels,
) -> None:
    """Cluster stimuli into visemes: groups that are confused with one another."""
    from ... import datasets, engine
    from ...datasets.study.counts import resolve_labels

    counts = datasets.read_confusions(files, pool=True, **vars(reading))
    found = engine.find_visemes(
        resolve_labels(counts, **labels.keywords()), criterion=criterion
    ).to_dataframe()

    echo("Viseme  Within  Stimuli")
    for number, members in found.groupby("viseme"):
        echo(f"{number:6}  {members['within'].iloc[0]:6.1%}  {' '.join(members.index)}")
    if left_out := [label for label in counts["stimulus"].values if label not in found.index]:
        echo(f"Left out, as no phonemes or for lack of data: {' '.join(left_out)}")
    for note in counts.attrs["notes"].splitlines():
        echo(note)
    if output:
        datasets.write_file(
            output, found.reset_index(), inputs=[*files, *filter(None, [labels.label_map])]
        )
