"""A learned commander for Defilade, and the encoding that it shares with the environments. It needs only NumPy."""
