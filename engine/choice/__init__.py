"""Luce's choice rule and its fit: Equations 1 and 2 of Iverson (2002)."""
