"""The demo's simulated hand and automatic player."""
