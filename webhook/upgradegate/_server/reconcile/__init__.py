"""The loops of `reconcile`, which do what an admission call cannot."""
