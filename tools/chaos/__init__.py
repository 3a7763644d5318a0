"""Faults thrown at the real process, with a check after each that nothing was lost.

Run: make chaos
"""
