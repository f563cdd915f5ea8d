"""Points in rationals, each of which `certify` decides."""
