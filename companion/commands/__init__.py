"""One module for each command, named after it. Each offers a click command called `command`."""
