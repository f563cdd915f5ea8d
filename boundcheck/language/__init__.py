"""Claim files and one-line statements to claims. Text is parsed with a grammar, and never run as code."""
