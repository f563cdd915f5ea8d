"""Which sizes to try, and in what order."""
