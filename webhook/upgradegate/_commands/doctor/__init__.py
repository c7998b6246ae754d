"""`upgradegate doctor`: checks of a live installation."""
