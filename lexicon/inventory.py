"""DECtalk's 45 one-character phonemes, the notation of Bernstein et al. (1994)."""

VOWELS = tuple("iIeE@aAW^coOUuRYx|")
SYLLABICS = tuple("LMN")
CONSONANTS = tuple("ptkfTsSCbdgvDzZJmnGlrwyh")
SYMBOLS = VOWELS + SYLLABICS + CONSONANTS

WORD_BOUNDARY = "#"
INDEL = "-"

# The limit on one stimulus or response: about a thousand words.
MAX_PHONEMES = 5_000
