"""This package is the game itself: frozen values, with no I/O, no clock and no random numbers."""
