"""`validate --server`: the verdicts of a throw-away kube-apiserver, in place of our own."""
