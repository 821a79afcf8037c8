"""Other libraries' ways to compute tables B and C."""
