"""After a counterexample: the simplest one, the worst one, and the factor that would mend the bound."""
