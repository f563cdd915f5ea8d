"""Enclosures of P and E from a sample. They may miss, with a stated chance, so no proof uses them."""
