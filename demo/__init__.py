"""A small company system with fictional data, for trying Despachante out."""
