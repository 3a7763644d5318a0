"""This package does the work of each command of the command line."""
