"""`upgradegate diff`."""
