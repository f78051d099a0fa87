"""Outputs that wait, as GitHub issues, for a person to send or discard them."""
