"""The pytest plugin that collects CRD suites."""
