"""The error of work that was spread over workers."""


class WorkLost(RuntimeError):
    """An item was lost where every result was needed."""
