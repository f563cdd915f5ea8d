"""Section 5 of Ding et al. (2024): three regression tasks, learnt in every order."""
