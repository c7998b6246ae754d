"""Proofs about rules, by evaluating them on an unknown object, one case at a time."""
