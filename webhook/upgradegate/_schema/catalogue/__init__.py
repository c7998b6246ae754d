"""JSON Schemas for the kinds that have no CRD, from catalogues such as kubeconform reads."""
