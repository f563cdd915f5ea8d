"""The bundled papers' experiments, run again: a figure, its data and a finding for each empirical claim."""
