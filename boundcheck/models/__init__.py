"""The learning problems that the bundled papers study."""
