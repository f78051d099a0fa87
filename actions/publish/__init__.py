"""Passing proposals to the gate."""
