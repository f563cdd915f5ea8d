"""Is this inequality true? A proof, a small exact counterexample, or an account of what was tried."""
