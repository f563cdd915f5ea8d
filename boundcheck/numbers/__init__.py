"""Intervals and polynomials that know nothing of terms."""
