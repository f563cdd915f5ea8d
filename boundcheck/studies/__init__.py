"""The learning problems that the bundled papers study, one to a package, and what those share."""
