"""Which features got through: transmitted information and scores for each phoneme."""
