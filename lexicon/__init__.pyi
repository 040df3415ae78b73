from .errors import MisheardError as MisheardError
from .inventory import CONSONANTS as CONSONANTS
from .inventory import SYMBOLS as SYMBOLS
from .inventory import VOWELS as VOWELS
