"""Typed messages, and the ZeroMQ sockets that carry them."""
