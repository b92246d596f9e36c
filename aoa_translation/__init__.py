"""Translations that a child of a given age can read."""
