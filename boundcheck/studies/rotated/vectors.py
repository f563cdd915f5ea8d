"""Geometry of many vectors at once, one in each column."""

import numpy as np

from boundcheck.studies.rotated.draws import Array


def dot(left: Array, right: Array) -> Array:
    products: Array = np.einsum("ij,ij->j", left, right)
    return products


def unit(vector: Array) -> Array:
    """The vector's direction; zero stays zero."""
    return vector / np.sqrt(np.maximum(dot(vector, vector), np.finfo(float).tiny))


def reject(vector: Array, direction: Array) -> Array:
    """What is left of a vector without its part along a unit direction."""
    return vector - dot(vector, direction) * direction
