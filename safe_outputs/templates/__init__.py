"""The wording of everything that onrecord writes.

A template is a class that types its fields, in a module here, and a Markdown file of its name in `files`.
"""
