"""Methods for probability."""

METHODS = ()
LEMMAS = ()
