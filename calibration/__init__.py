"""Where things are: the table file, the camera model, tag mounts, the print kit."""
