"""All that is trusted for `proved`: goals, the rules that reduce them, the lemmas, and replay."""
