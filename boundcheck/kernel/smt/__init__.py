"""What Z3 may be told of a goal, how that is written down, and the process in which it runs."""
