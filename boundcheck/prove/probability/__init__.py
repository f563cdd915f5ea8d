"""Tactics for probabilities and expectations."""
