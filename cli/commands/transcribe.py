"""``misheard transcribe``: a corpus to phonemes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ... import datasets
from ... import lexicon as phonetics
from ...lexicon import MisheardError
from ...lexicon.languages.inventories import language_named
from ...lexicon.mergers import merging
from ..options.groups import grouped
from ..options.reading import SheetName
from ..options.text import Spelling

EXAMPLE = "Example: misheard transcribe corpus.txt --alphabet ipa --words words.csv"


@grouped
def transcribe(
    *,
    file: Annotated[
        str, Argument(metavar="FILE", help="Plain text or, with --column, a table. - is stdin.")
    ],
    alphabet: Annotated[
        str | None,
        Option(
            "--alphabet",
            metavar="dectalk|arpabet|ipa",
            help="The alphabet to write: by default dectalk, or ipa with --language.",
        ),
    ] = None,
    stress: Annotated[bool, Option("--stress", help="Mark stress.")] = False,
    column: Annotated[
        str | None, Option("--column", metavar="COL", help="Transcribe this column of a table.")
    ] = None,
    sheet: SheetName = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here; a table gains a column."),
    ] = None,
    words: Annotated[
        Path | None,
        Option("--words", metavar="FILE", help="List the words to check, for --lexicon."),
    ] = None,
    phonemic: Annotated[
        str | None,
        Option("--phonemic", metavar="ALPHABET", help="Convert from dectalk, arpabet or ipa."),
    ] = None,
    spelling: Spelling,
) -> None:
    """Transcribe text into phonemes, a line out for each line or row in."""
    spoken = language_named(spelling.language)
    if phonemic and (stress or words or spoken or spelling.lexicon or spelling.non_rhotic):
        raise MisheardError(
            "--stress, --words, --language, --lexicon and --non-rhotic apply to spelled text. "
            "Leave them out with --phonemic."
        )
    options = spelling.keywords()
    language, lexicon = options.pop("language"), options.pop("lexicon")
    overrides = datasets.read_lexicon(lexicon, language=language) if lexicon else None
    transcriber = phonetics.transcriber_for(language, overrides, **options)
    alphabet = alphabet or ("ipa" if spoken else "dectalk")
    corpus = datasets.read_corpus(file, column=column, sheet=sheet)
    if phonemic:
        merged = merging(options["merge"])
        lines = _converted(corpus.texts, phonemic.lower(), alphabet.lower(), merged, corpus.locate)
    else:
        lines = transcriber.transcribe_lines(
            corpus.texts, alphabet=alphabet.lower(), stress=stress, locate=corpus.locate
        )

    inputs = [file, lexicon] if lexicon else [file]
    if output:
        datasets.write_file(output, corpus.with_phonemes(lines), inputs=inputs)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
        sys.stdout.buffer.flush()
    if words:
        datasets.write_file(
            words, datasets.words_table(transcriber), inputs=[*inputs, output or file]
        )
    for sentence in [*corpus.notes, *([] if phonemic else transcriber.summary())]:
        print(sentence, file=sys.stderr)


def _converted(
    lines: Iterable[str],
    source: str,
    target: str,
    merged: dict[int, str],
    locate: Callable[[int], str],
) -> Iterator[str]:
    for index, line in enumerate(lines):
        try:
            yield phonetics.convert(
                phonetics.parse_phonemes(line, source).translate(merged), target
            )
        except MisheardError as error:
            raise MisheardError(f"{locate(index)}: {error}") from None
