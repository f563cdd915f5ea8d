"""Sequential SGD on linear regression tasks (Ding et al., 2024): its forgetting, and bounds on it."""

from boundcheck.studies.study import Experiment, Study

STUDY = Study(
    figures={"forgetting-against-N": f"{__name__}.charts"},
    experiments=[
        Experiment(
            "ding-linear",
            "ding2024",
            "Figure 1(a-f)",
            "Order, dimension and step size in linear SGD",
            module=f"{__name__}.experiments.linear",
            suffixes=("", "-one-pass"),
        ),
        Experiment(
            "ding-network",
            "ding2024",
            "Figure 1(g-l)",
            "The same tasks with ten hidden units",
            module=f"{__name__}.experiments.network",
            needs_torch=True,
        ),
    ],
    probes=f"{__name__}.probes.catalogue",
)
