"""Many texts, taken a block at a time and named by their place."""

from collections.abc import Callable, Iterable, Iterator

# Texts are tokenised this many at a time, which bounds the memory that tokens take.
BLOCK = 50_000
_BLOCK_CHARACTERS = 4_000_000

Locate = Callable[[int], str]


def by_number(index: int) -> str:
    """What a message calls a text that has no file and line."""
    return f"Text {index + 1}"


def blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines, in lists of bounded size. The last may be empty."""
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line) + 1
        if size > _BLOCK_CHARACTERS or len(block) == BLOCK:
            yield block
            block, size = [], 0
    yield block
