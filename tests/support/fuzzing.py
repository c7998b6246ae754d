"""The size and seed of generated runs: quick by default, long through the environment."""

import os


def fuzz_cases(default):
    return int(os.environ.get("UPGRADEGATE_FUZZ_CASES", default))


def fuzz_seed():
    return int(os.environ.get("UPGRADEGATE_FUZZ_SEED", 1))
