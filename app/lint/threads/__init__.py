"""The checks that ask a solver what threads can do: races, divergent barriers and overruns. See `docs/races.md`."""
