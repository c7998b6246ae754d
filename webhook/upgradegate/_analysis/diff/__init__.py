"""What the next release of a CRD does to clients and to stored objects."""
