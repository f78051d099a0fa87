"""Deciding what to write. Nothing here uses the network."""
