"""One tree walker over interchangeable number systems: batched floats, rationals with balls, and mpmath.

Each system brings its own table of evaluators. `rigorous` imports nothing that computes in floats.
"""
