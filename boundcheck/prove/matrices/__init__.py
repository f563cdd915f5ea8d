"""Tactics for matrices of every size at once."""
