"""YAML test suites for gates, and for CRDs in the format of openshift/api's `tests` folders."""
