"""From typed English to phonemes."""
