"""A drawn table, as one more source of frames. Its projection shares no code with the reader's camera model."""
