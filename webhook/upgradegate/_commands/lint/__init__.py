"""`upgradegate lint`."""
