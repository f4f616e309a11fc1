"""The players' own games: the folder of rules files, and the form that writes one."""
