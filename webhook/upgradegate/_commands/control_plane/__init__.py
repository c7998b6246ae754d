"""A throw-away etcd and kube-apiserver, for `--server` and for our own tests."""
