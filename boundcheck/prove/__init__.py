"""Proofs: methods reduce a goal to simpler ones, `prover` searches among them, and `replay` checks."""
