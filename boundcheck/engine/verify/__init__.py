"""Checking stored results again. Fresh ones need neither the search nor the tactics."""
