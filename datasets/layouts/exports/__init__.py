"""How each experiment program writes its files."""
