"""The search for known inequalities that add up to a claim. Nothing here is trusted.

Each inequality that it proposes becomes a subgoal, and the normal form checks that they do add up.
"""
