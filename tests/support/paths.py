"""Where the checkout and the public test data are."""

import os
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
CORPUS = Path(os.environ.get("UPGRADEGATE_CORPUS", ROOT.parent / "shared" / "corpus"))
DEPLOYERS = ROOT / ".tools" / "deployers" / "bin"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
