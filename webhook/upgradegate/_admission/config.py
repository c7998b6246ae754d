"""Loading the config file, with the gates and overlays that it holds or includes."""

from dataclasses import dataclass
from pathlib import Path

from upgradegate._admission.settings import Settings
from upgradegate._manifests import read_file
from upgradegate._rollout.records import kind_of, read_record


@dataclass(frozen=True)
class Config:
    settings: Settings


def load_config(path: Path | None) -> Config:
    """Raises InputError with the file, the line and the cause."""
    settings = Settings()
    for document in read_file(path) if path else []:
        if kind_of(document, ("Config", "Gate", "Overlay")) == "Config":
            settings = read_record(Settings, document)
    return Config(settings)
