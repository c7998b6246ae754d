"""Object metadata, of the resource itself and of the resources embedded in it."""
