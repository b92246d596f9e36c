"""Metrics, significance, leaderboards and reports."""
