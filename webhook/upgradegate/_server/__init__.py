"""What runs in the cluster: the admission webhook, and `reconcile`."""
