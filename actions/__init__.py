"""What an Actions job runs: gather, propose, publish."""
