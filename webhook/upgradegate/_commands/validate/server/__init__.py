"""`validate --server`: the verdicts of a throw-away kube-apiserver, in place of our own.

As in a cluster, Pod Security refuses a Pod, and warns about a workload. The nearest Namespace,
policy or parameter of a name counts. What only the apply refuses is a warning, and so is the denial
of a file that Kustomize has yet to build.

These are reported as not checked: alpha and beta APIs, rules that need an unknown value, and a
policy that reads the sender, or a Namespace or parameter that the input lacks.
"""
