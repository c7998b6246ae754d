"""An admission webhook that keeps upgrades from overlapping, and an offline CRD validator."""
