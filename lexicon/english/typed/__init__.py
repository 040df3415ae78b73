"""English as people type it: tokens, numerals, abbreviations and slips."""
