"""Capturing allowlisted channels as a redacted fixture."""
