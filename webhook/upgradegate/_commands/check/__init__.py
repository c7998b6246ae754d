"""Asking the apiserver, by dry run, what it would say to a whole release. Nothing is changed."""
