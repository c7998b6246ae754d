"""CustomResourceDefinitions as kube-apiserver treats them."""
