"""Bounds held against simulation, at cases that Hypothesis draws."""
