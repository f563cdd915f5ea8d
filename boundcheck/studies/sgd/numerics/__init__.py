"""The model in numbers: exact forgetting, its bounds and its simulation."""
