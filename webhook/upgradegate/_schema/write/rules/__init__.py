"""The last stage of validation: `x-kubernetes-validations`."""
