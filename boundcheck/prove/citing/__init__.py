"""Proofs from other claims: finding the values at which to use them, and putting the instances together."""
