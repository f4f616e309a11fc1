"""The rules: what each action may do, and what follows."""
