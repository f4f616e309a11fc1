"""The command line, the Flask app and page, starting and watching the rest."""
