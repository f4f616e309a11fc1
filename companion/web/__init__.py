"""The HTTP server: authentication, the routes and the event stream."""
