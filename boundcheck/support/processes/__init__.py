"""Worker processes that can be timed, killed and replaced."""
