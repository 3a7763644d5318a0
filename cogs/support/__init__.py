"""This package gets messages to Discord once, in time and in order. It knows no feature."""
