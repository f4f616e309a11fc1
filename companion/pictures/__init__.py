"""Pictures that are kept with the saves: the table after each turn, and portraits."""
