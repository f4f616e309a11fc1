"""Borrowed Time: free measurement, and a Director that plays itself."""
