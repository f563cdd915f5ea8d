"""What the report says of each symbol, for a reader who has not the paper at hand."""

MEANINGS = {
    "d": "the latent dimension",
    "n": "the samples in each task",
    "p": "the number of features",
    "gamma": "the strength of the signal in each feature: WᵀW = pγI",
    "theta": "the true coefficients in the latent space",
    "W": "the map from the latent space to the features",
    "O": "the rotation that turns task A into task B",
    "beta": "the best linear predictor for task A",
    "sigma_squared": "the variance of the noise that the best predictor leaves",
    "R(b)": "the risk on task A",
    "beta_hat_A": "the fit to task A",
    "beta_hat_B": "the fit to task B alone",
    "beta_hat_BA": "the fit to task B, starting from the fit to task A",
    "P_W": "the projector on the range of W",
    "P_A": "the projector on the span of task A's samples",
    "P_B": "the projector on the span of task B's samples",
    "drop": "the rise in the risk on task A that training on task B causes",
    "bound": "the bound that Theorem 2.3 prints",
    "c_star": "the constant (1 − ln 2)/2",
}
