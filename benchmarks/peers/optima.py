"""Our correlation fit's r less SciPy's, on every real matrix and on simulated ones.

python -m benchmarks.peers.optima
"""

import numpy as np

from misheard import engine

from ..choice import real, simulated
from .choice import fitted_matrices
from .scipy_choice import correlation_by_scipy

REAL = ["miller_nicely1955", "townsend_landon1982.csv", "glass1954.csv", "wang_bilger1973.csv"]
REAL += ["vonseth2025.csv", "uiuc_listeners.csv"]

if __name__ == "__main__":
    print(f"{'data':25}{'matrices':>9}{'least':>10}{'greatest':>10}")
    for name in ["simulated", *REAL]:
        counts = simulated(20) if name == "simulated" else real(name)
        ours = np.sqrt(engine.fit_choice(counts, objective="correlation").r_squared.values)
        gains = [ours[at] - correlation_by_scipy(m) for at, m in fitted_matrices(counts).items()]
        print(f"{name:25}{len(gains):9}{min(gains):10.0e}{max(gains):10.0e}", flush=True)
