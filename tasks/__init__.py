"""The CLEF SimpleText systems."""
