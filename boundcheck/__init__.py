"""Is this inequality true? A proof, a small exact counterexample, or an account of what was tried.

The public API is listed in `__init__.pyi`.
"""

import lazy_loader

# Names are imported on first use, so that the command line and the pytest plugin start at once.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("functions", "strategies", "sgd", "rotated")]
