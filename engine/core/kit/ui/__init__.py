"""The shared parts that make buttons, menus, shapes and cards."""
