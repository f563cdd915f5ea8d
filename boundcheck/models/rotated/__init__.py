"""Two regression tasks related by a random rotation (Goldfarb and Hand, 2023)."""
