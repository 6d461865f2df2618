"""Drafts a rubric from a reference or a marking scheme, for a teacher to edit."""
