"""Bounds on the drop, held against simulation under Hypothesis."""
