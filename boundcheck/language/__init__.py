"""Claim files, one-line statements and Python calls, all to the same `Claim`. Nothing here runs a user's text."""
