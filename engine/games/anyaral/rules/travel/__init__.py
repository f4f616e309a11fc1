"""The rules for moving, on foot and in vehicles."""
