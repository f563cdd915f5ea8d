"""Meeting assumptions by moving a variable, where filtering would leave no points."""
