"""The promises, with real processes and real time."""
