"""Alembic's revisions. They run whenever the inbox is opened."""
