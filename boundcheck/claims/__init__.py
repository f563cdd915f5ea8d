"""Claims, papers and results: immutable data, and its JSON form."""
