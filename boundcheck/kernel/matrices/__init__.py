"""Matrices of every size at once: a normal form, signs by form, and bases that make matrices diagonal."""
