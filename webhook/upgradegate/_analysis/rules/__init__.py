"""What can be told of a CEL rule without running it: its shape, its reads, and proofs."""
