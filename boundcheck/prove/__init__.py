"""The search for proofs. Nothing here is trusted: the kernel checks whatever it finds."""
