"""An AdmissionReview in, a verdict out: the webhook's rules, with no HTTP and no cluster."""
