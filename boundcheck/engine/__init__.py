"""The flow of a check, an audit and a verification."""
