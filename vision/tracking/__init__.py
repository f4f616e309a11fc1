"""Turn a stream of frames into settled moves. docs/tracking.md tells how it works."""
