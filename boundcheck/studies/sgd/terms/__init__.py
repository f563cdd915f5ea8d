"""The model as terms, in symbolic d, N and M and in the paper's own symbols."""
