"""A goal as a problem of real arithmetic, and the solver that decides it."""
