"""Two regression tasks related by a random rotation (Goldfarb and Hand, 2023)."""

from boundcheck.studies.study import Experiment, Study

STUDY = Study(
    figures={"drop-against-p": f"{__name__}.charts"},
    experiments=[
        Experiment(
            "goldfarb-linear",
            "goldfarb2023",
            "Figures 3 to 5",
            "Risk after a rotated or permuted task",
            module=f"{__name__}.experiments.linear",
        ),
        Experiment(
            "goldfarb-mnist",
            "goldfarb2023",
            "Figure 1",
            "Width against EWC and SI on Permuted MNIST",
            module=f"{__name__}.experiments.mnist",
            needs_torch=True,
            reads_digits=True,
        ),
    ],
    probes=f"{__name__}.probes.catalogue",
    operations=[f"{__name__}.laws"],
)
