"""Points in floats at one choice of sizes: drawing them, and descending from them."""
