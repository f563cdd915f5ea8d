"""Bounds on forgetting, held against simulation under Hypothesis."""
