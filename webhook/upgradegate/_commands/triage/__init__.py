"""From the findings of `lint` and `diff` to their report: accepting them, and merging repeats."""
