"""The only code that may say "refuted". It checks one point at a time, and never searches."""
