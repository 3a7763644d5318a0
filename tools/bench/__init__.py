"""The measured figures in docs/performance.md. Run: make bench"""
