"""Tactics for logic, for functions of real numbers, and for sums and recurrences."""
