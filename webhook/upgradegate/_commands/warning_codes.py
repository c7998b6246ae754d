"""The warnings of `lint` and `diff` that `--ignore-warning` and the project file can name."""

from upgradegate._analysis.codes import CrdWarningCode, Effect
from upgradegate._kube.files import did_you_mean

WARNING_CODES = (
    *CrdWarningCode,
    *("NoCRD", "RepeatedKey", "UnknownField"),
    *sorted(effect for effect in Effect if not effect.is_breaking),
)


def warning_code(text: str) -> str:
    """Return the text if it is the code of a warning. Raises ValueError if not."""
    if text in WARNING_CODES:
        return text
    advice = did_you_mean(text, WARNING_CODES) or f"use one of {', '.join(WARNING_CODES)}"
    raise ValueError(f'no warning has the code "{text}": {advice}')
