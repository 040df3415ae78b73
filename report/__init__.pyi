from .conclusions import findings as findings
