"""What the rules for P and E share: when these exist, and what a draw can be."""
