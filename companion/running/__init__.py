"""Starting, watching and stopping the three processes."""
