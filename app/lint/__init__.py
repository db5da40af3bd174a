"""Findings, and their formats."""
