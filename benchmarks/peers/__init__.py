"""misheard against other tools, side by side: ``python -m benchmarks.peers``."""
