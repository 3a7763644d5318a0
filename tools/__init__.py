"""For developers: benchmarks, fault runs, screenshots and the tile art.

None of it ships in the wheel.
"""
