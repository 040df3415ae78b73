"""The choice model's fits, and draws from it."""
