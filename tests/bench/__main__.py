"""`python -m tests.bench [NAME]...` prints each benchmark's rows as a Markdown table."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path


def benchmark_names():
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [file.stem for file in files if "\ndef measure(" in file.read_text()]


def table_row(row):
    baseline = ratio = ""
    if row.baseline is not None:
        baseline, ratio = f"{row.baseline:.4g} {row.unit}", f"{row.measured / row.baseline:.3g}"
    return f"| {row.work} | {row.measured:.4g} {row.unit} | {baseline} | {ratio} | {row.target} |"


print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| Work | Median | Baseline | Ratio | Target |\n|---|---|---|---|---|")
for name in sys.argv[1:] or benchmark_names():
    for row in import_module(f"tests.bench.{name}").measure():
        print(table_row(row), flush=True)
