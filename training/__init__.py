"""Train the network that finds untagged miniatures. docs/untagged.md tells how."""
