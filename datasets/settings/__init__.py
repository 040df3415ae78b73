"""The researcher's own costs, features, labels and pronunciations."""
