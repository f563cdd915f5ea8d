"""The rules. Each says from which subgoals a goal follows, and none searches."""
