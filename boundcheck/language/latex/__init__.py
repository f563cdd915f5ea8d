"""LaTeX to the claim language: tokens, macros, a tree that leaves ambiguity open, and its readings."""
