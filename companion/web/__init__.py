"""The HTTP side: who gets in, the routes and the event stream."""
