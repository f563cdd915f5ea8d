"""Tactics guess how a goal might be proved. None is trusted."""
