"""What the bridge, the jobs and the gate share."""

__version__ = "0.2.0.dev0"
