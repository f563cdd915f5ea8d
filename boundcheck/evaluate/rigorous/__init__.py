"""One point at a time, in rationals, balls and asymptotic series, with mpmath as a second opinion."""
