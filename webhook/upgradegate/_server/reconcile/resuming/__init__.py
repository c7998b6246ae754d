"""Having a GitOps controller try again after it has given up on a write that a gate refused."""
