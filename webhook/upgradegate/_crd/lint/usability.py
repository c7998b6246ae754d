"""The guard before any use of a CRD: the stages take its shape and structure for granted."""

from upgradegate._crd.definition import Crd
from upgradegate._crd.lint.decoding import ShapeError, decode


def require_usable(crd: Crd) -> None:
    """Raise InputError for a CRD that objects cannot be checked against."""
    try:
        decode(crd.document.data)
    except ShapeError as refusal:
        cause = f"{refusal}; `upgradegate lint` tells more"
        raise crd.document.error(refusal.error.path.parts, cause) from None
