"""Rules run on numpy's arrays. Entities are small integers, and a step costs microseconds, not a statement.

Whatever is rare, large or fails is declined, and DuckDB then runs the same plan.
"""
