"""What kube-apiserver checks when a CRD is created."""
