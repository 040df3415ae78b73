"""The learned channel: Equation 1 of Iverson (2002) inside the comparator."""
