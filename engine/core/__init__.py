"""What every analysis uses: checked counts, blocks of work, p-values and intervals."""
