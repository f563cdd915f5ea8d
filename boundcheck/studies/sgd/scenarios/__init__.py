"""Scenario files, and the questions asked of them: the order of the tasks, the step size, sweeps."""
