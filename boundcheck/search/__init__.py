"""The search for counterexamples. Nothing here is trusted: `certify` checks whatever it finds."""
