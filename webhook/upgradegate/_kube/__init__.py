"""What every product builds on: Go, CEL, files and the API, as Kubernetes has them."""
