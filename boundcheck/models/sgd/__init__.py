"""Sequential SGD on linear regression tasks (Ding et al., 2024): its forgetting, and bounds on it."""
