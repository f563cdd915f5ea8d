import gzip

import numpy as np


def idx(array):
    array = np.asarray(array, dtype=np.uint8)
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, dtype=">u4").tobytes() + array.tobytes()


def write_digits(folder, *, count=40, zipped=False):
    """Images of 4 × 4 pixels, in which digit k lights pixel k."""
    labels = np.arange(count) % 10
    images = 255 * np.eye(16)[labels].reshape(count, 4, 4)
    for part in ("train", "t10k"):
        for name, data in [("images-idx3", idx(images)), ("labels-idx1", idx(labels))]:
            path = folder / f"{part}-{name}-ubyte{'.gz' if zipped else ''}"
            path.write_bytes(gzip.compress(data) if zipped else data)
    return folder
