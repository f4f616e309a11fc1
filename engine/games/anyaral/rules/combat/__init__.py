"""The rules for attacks and damage."""
