"""NVIDIA's PTX, as a file of its own and as inline assembly."""
