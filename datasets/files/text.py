"""Bytes to text, for every file that users give."""

import codecs
import io
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from ...lexicon import MisheardError
from .limits import MAX_CHARACTERS

FilePath = str | PathLike[str]

_BLOCK_BYTES = 1 << 22
_EMPTY = {b"": "utf-8"} | {
    "\ufeff".encode(encoding): encoding
    for encoding in ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
}


@contextmanager
def open_input(path: FilePath) -> Generator[BinaryIO]:
    """Open a file to read its bytes, or say why that cannot be done."""
    if Path(path).is_dir():
        raise MisheardError(f"{path} is a folder. Name the files in it, as in {Path(path)}/*.csv.")
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except FileNotFoundError:
        raise MisheardError(f"{path} does not exist. Check its name and folder.") from None
    except OSError as error:
        raise MisheardError(f"{path} cannot be read: {error.strerror}.") from error
    with stream:
        yield stream


def encoding_of(data: bytes | bytearray, name: str) -> str:
    """UTF-16 or UTF-32 where a byte-order mark says so, else UTF-8 if valid, else Windows-1252."""
    # UnicodeDammit logs a failure for a file that is empty, or has only a byte-order mark.
    if len(data := bytes(data)) <= 4 and data in _EMPTY:
        return _EMPTY[data]
    read = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    encoding = str(read.original_encoding)
    is_ours = encoding.startswith(("utf", "cp1252")) and not read.contains_replacement_characters
    if not is_ours:
        raise _not_text(name)
    return encoding


def cleaned(text: str, name: str) -> str:
    """Text without byte-order marks, which joined files have at each joint, or stray NULs."""
    if text.count("\0") > len(text) / 10:
        raise _not_text(name)
    return text.replace("\ufeff", "").replace("\0", "")


def _not_text(name: str) -> MisheardError:
    return MisheardError(
        f"{name} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
        "Save it as UTF-8 (in Excel, as 'CSV UTF-8')."
    )


def read_lines(path: FilePath) -> Iterator[str]:
    r"""Stream the lines of a text file, without their line ends.

    Parameters
    ----------
    path
        The file, or ``-`` for standard input. Its first 4 MB settle the encoding.

    Examples
    --------
    >>> _ = Path("corpus.txt").write_bytes("Café noir\r\n\r\nTea".encode("cp1252"))
    >>> list(read_lines("corpus.txt"))
    ['Café noir', '', 'Tea']
    """
    piped = str(path) == "-"
    name = "Standard input" if piped else str(path)
    with nullcontext(sys.stdin.buffer) if piped else open_input(path) as stream:
        done, unfinished = 0, ""
        for text in _decoded_blocks(stream, name):
            lines = (unfinished + text).split("\n")
            if len(longest := max(lines, key=len)) > MAX_CHARACTERS:
                raise MisheardError(
                    f"{name}, line {done + lines.index(longest) + 1} has more than the limit of "
                    f"{MAX_CHARACTERS:,} characters. Put each sentence on a line of its own."
                )
            unfinished = lines.pop()
            done += len(lines)
            yield from lines
        if unfinished:
            yield unfinished


def _decoded_blocks(stream: BinaryIO, name: str) -> Iterator[str]:
    block = bytearray(stream.read(_BLOCK_BYTES))
    # The sample must not stop inside a character, so it runs on to an ASCII byte.
    for _ in range(MAX_CHARACTERS):
        if block[-1:].isascii() or not (more := stream.read(4)):
            break
        block += more
    encoding = encoding_of(block, name)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    while block:
        following = stream.read(_BLOCK_BYTES)
        try:
            text = decoder.decode(block, final=not following)
        except UnicodeDecodeError as error:
            raise _not_text(name) from error
        yield cleaned(text, name)
        block = following
