"""The table file, the camera model and its calibration, tag mounts, and the print kit."""
