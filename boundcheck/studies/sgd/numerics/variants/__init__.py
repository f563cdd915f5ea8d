"""Exact forgetting under the variants of SGD: one recursion on joint second moments."""
