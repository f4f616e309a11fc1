"""The rules file: its vocabulary, its checks and the scenarios that it gets."""
