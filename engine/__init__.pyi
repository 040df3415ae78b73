from .parallel import watch_progress as watch_progress
from .pvalues import holm as holm
