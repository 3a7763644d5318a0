"""This feature lets players download or delete their data, and sweeps away what is not needed."""
