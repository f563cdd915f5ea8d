"""The elementary facts that proofs may cite."""
