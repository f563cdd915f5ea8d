"""The drop for rotated tasks against the number of features, with its bound and the null risk."""

import numpy as np

from boundcheck.report.plots.chart import Chart, Series, with_gaps
from boundcheck.studies.rotated.estimate import estimate_drop

_TRIALS = 2000


def charts(seed: int) -> list[Chart]:
    d, n = 20, 100
    features = sorted({17 * n, *(round(p) for p in np.geomspace(1.2 * n, 1e9, 22))})
    estimates = [estimate_drop(d=d, n=n, p=p, trials=_TRIALS, seed=seed) for p in features]
    series = [
        Series(
            "bound of Theorem 2.3", with_gaps(estimate.bound for estimate in estimates), "orange", "dashed"
        ),
        Series("null risk", [1.0] * len(features), "ink", "dotted"),
        Series("mean drop", [estimate.drop.mean for estimate in estimates], "blue"),
    ]
    caption = (
        "Theorem 2.3 bounds the drop, which is the rise in the risk on task A after a rotated task B. See"
        " that the mean drop lies far below the bound and falls as p grows, and that the bound says"
        " something only once p is so large that it passes below the null risk."
        f" Here d = {d}, n = {n}, γ = 1 and ‖θ‖ = 1."
        f" Each value is a mean of {_TRIALS:,} draws from the exact law. The bound is drawn where its"
        " hypotheses hold. The null risk is that of predicting zero."
    )
    title = "Theorem 2.3: the drop as p grows"
    return [Chart(caption, "features, p", features, series, title, "rise in risk", log_x=True, log_y=True)]
