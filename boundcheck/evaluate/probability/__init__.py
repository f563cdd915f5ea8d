"""What its form tells of a random value, and how each law is drawn from."""
