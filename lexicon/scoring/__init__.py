"""When a response word counts as a stimulus word."""
