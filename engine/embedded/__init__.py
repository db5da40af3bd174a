"""The evaluator that runs in process, on arrays and on DuckDB."""
