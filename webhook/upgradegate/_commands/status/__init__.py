"""`upgradegate status`."""
