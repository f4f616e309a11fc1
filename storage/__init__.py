"""Read our files forgivingly, and write them safely."""
