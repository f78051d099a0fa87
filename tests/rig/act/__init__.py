"""Runs the shipped workflows under act, against the fakes."""
