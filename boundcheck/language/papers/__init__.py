"""A paper in LaTeX or Markdown to a claim file: its formulas, their links, and guesses at their symbols."""
