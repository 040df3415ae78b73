"""British English and other languages: their phonemes, and typed text to those phonemes."""
