"""From bytes to tables of text, and back. Nothing here knows about speech."""
