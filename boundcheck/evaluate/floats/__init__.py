"""Batches of float64. They only suggest, and no certificate holds one."""
