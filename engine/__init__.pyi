from .alignment import align as align
from .alignment import align_all as align_all
from .alignment import distances as distances
from .costs import Costs as Costs
from .parallel import watch_progress as watch_progress
from .presets import load_costs as load_costs
from .pvalues import holm as holm
from .ties import list_alignments as list_alignments
