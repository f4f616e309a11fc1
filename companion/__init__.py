"""The command line, the web server and its page, and the supervision of the other two processes."""
