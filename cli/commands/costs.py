"""``misheard costs``."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, echo

from ...lexicon import MisheardError
from ..options import common as options
from ..options.groups import grouped
from ..options.labels import Labels, OwnVowels, vowel_list
from ..options.pooled import FILES, Typed
from ..options.reading import Counts

EXAMPLE = "Example: misheard costs consonants.csv vowels.csv -o costs.csv"


def _cost(help: str) -> object:
    return Option(metavar="COST", help=help, rich_help_panel="The table")


@grouped
def costs(
    *,
    context: Context,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")],
    files: Annotated[list[Path] | None, FILES] = None,
    preset: Annotated[
        str | None,
        Option(metavar="NAME", help="Write visual, auditory, flat or viseme instead, to edit."),
    ] = None,
    consonant_dimensions: Annotated[int, Option(metavar="N", min=1, help="Axes to scale on.")] = 4,
    vowel_dimensions: Annotated[int, Option(metavar="N", min=1, help="Axes to scale on.")] = 2,
    as_published: options.AsPublished = False,
    fallback: Annotated[
        str, Option(metavar="NAME|FILE", help="The costs for phonemes without data or an analogue.")
    ] = "flat",
    indel: Annotated[float, _cost("Each insertion or deletion. Substitutions average 40.")] = 20,
    gap_open: Annotated[float, _cost("Opening a run of insertions or of deletions.")] = 20,
    vowel_consonant: Annotated[
        float | None, _cost("A vowel with a consonant; by default too high ever to be paid.")
    ] = None,
    vowels: OwnVowels = None,
    typed: Typed = None,
    reading: Counts,
    labels: Labels,
) -> None:
    """Derive a cost table from confusions, by multidimensional scaling."""
    from ... import datasets, engine
    from ..pooled_counts import pooled_counts
    from ..running import running

    if bool(files) == bool(preset):
        raise MisheardError("Give either files of confusions or --preset NAME.")
    if preset:
        _refuse_other_options(context)
        cost_table, notes = engine.load_costs(preset), []
    else:
        with running():
            counts = pooled_counts(files or [], reading, labels, typed)
            cost_table, _, notes = engine.derive_costs(
                counts,
                **labels.keywords(),
                vowels=vowel_list(vowels),
                consonant_dimensions=consonant_dimensions,
                vowel_dimensions=vowel_dimensions,
                objective="s_stress" if as_published else "stress",
                fallback=fallback,
                indel=indel,
                gap_open=gap_open,
                vowel_consonant=vowel_consonant,
            )
        notes = [*counts.attrs["notes"].splitlines(), *notes]

    inputs = [*(files or []), *reading.inputs, *filter(None, [labels.label_map, fallback, preset])]
    datasets.write_cost_file(cost_table.to_dataset(), output, inputs=inputs)
    echo("\n".join([*notes, cost_table.about]))
    echo(f"Wrote {output}. Use it with: misheard sentences FILE --costs {output} -o DIR")


def _refuse_other_options(context: Context) -> None:
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if source and source.name == "COMMANDLINE" and option.name not in ("preset", "output"):
            raise MisheardError(
                f"{option.opts[0]} does not apply to --preset. Edit the file that it writes."
            )
