"""Reading the context of a job. Nothing here writes."""
