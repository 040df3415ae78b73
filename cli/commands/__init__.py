"""One module for each command. Each imports the analyses only when it runs."""
