"""The ways in which an evaluation ends without a value."""


class NoValue(ArithmeticError):
    """An expression has no value that this number system can give."""

    place: object = None  # the innermost part that failed, which prints as the end of the message

    def __str__(self) -> str:
        return f"{super().__str__()}{self.place or ''}"


class Undefined(NoValue):
    """It is certain that the expression has no value here. Floats give NaN instead."""


class Indeterminate(NoValue):
    """The balls are too wide to tell. More precision may help."""


class Unsupported(NoValue):
    """This number system cannot compute the expression at any precision."""


class NeedsSampling(Unsupported):
    """No exact law is known, and the number system takes no sample."""


class TooLarge(NoValue):
    """The value is past a limit on size."""


class Ragged(NoValue):
    """A size differs between the points of one batch."""
