"""kube-apiserver's write path for custom resources, a module a stage; `resource` orders them."""
