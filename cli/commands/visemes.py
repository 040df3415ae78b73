"""``misheard visemes``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..options import labels
from ..options import reading as table

EXAMPLE = "Example: misheard visemes consonants.csv"


def visemes(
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
    alphabet: labels.LabelAlphabet = None,
    label_map: labels.LabelMap = None,
    stimulus: table.StimulusColumn = None,
    response: table.ResponseColumn = None,
    subject: table.SubjectColumn = None,
    condition: table.ConditionColumns = None,
    count: table.CountColumn = None,
    sheet: table.SheetName = None,
    file_names: table.FileNames = None,
    n_trials: table.TrialCount = None,
) -> None:
    """Cluster stimuli into visemes: groups that are confused with one another."""
    from ... import datasets, engine, lexicon

    counts = datasets.read_confusions(
        files,
        stimulus=stimulus,
        response=response,
        subject=subject,
        condition=condition,
        count=count,
        sheet=sheet,
        file_names=file_names,
        n_trials=n_trials,
        pool=True,
    )
    phonemes = None
    if alphabet or label_map:
        phonemes = lexicon.label_phonemes(
            counts["stimulus"].values,
            counts["response"].values,
            alphabet=alphabet,
            label_map=datasets.read_label_map(label_map) if label_map else None,
        )
    found = engine.find_visemes(counts, criterion=criterion, phonemes=phonemes).to_dataframe()

    echo("Viseme  Within  Stimuli")
    for number, members in found.groupby("viseme"):
        echo(f"{number:6}  {members['within'].iloc[0]:6.1%}  {' '.join(members.index)}")
    if left_out := [label for label in counts["stimulus"].values if label not in found.index]:
        echo(f"Left out, as no phonemes or for lack of data: {' '.join(left_out)}")
    for note in counts.attrs["notes"].splitlines():
        echo(note)
    if output:
        datasets.write_file(
            output, found.reset_index(), inputs=[*files, *filter(None, [label_map])]
        )
