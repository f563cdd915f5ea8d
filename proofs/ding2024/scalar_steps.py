"""The inequalities in one eigenvalue that Appendices B and C rest on. x stands for ηλ."""

from boundcheck import claim

ANY = {"N": "int[1, inf)", "x": "real[0, 1]"}
HEAD = {"N": "int[1, inf)", "x": "real[1/N, 1]"}
TAIL = {"N": "int[1, inf)", "x": "real[0, 1/N)"}

claims = [
    claim("sc-min", "1 - (1 - x)^N <= min(1, N*x)", vars=ANY, source="B.1, after (13)"),
    claim(
        "sc-head-2N",
        "1 - (1 - x)^(2*N) >= 1 - (1 - 1/N)^(2*N) >= 1 - exp(-2)",
        vars=HEAD,
        source="B.2, after (17)",
    ),
    claim("sc-head-const", "1 - exp(-2) >= 9/10", source="B.2, after (17)", note="1 − e⁻² is about 0.865."),
    claim(
        "sc-head-const-repaired",
        "1 - exp(-2) >= 0.86",
        repairs="sc-head-const",
        note="0.86 takes the place of 9/10.",
    ),
    claim(
        "sc-taylor-2N",
        "1 - (1 - x)^(2*N) >= 2*N*x - 2*N*(N - 1)/2*x^2",
        vars=TAIL,
        source="B.2, after (17)",
        note="The binomial coefficient is 2N(2N − 1)/2, where 2N(N − 1)/2 is printed.",
    ),
    claim(
        "sc-taylor-2N-repaired",
        "1 - (1 - x)^(2*N) >= 2*N*x - 2*N*(2*N - 1)/2*x^2",
        vars=TAIL,
        repairs="sc-taylor-2N",
        note="2N − 1 takes the place of N − 1.",
    ),
    claim("sc-linear-2N", "2*N*x - 2*N*(N - 1)/2*x^2 >= 9*N/10*x", vars=TAIL, source="B.2, after (17)"),
    claim(
        "sc-tail-2N",
        "1 - (1 - x)^(2*N) >= 9*N/10*x",
        vars=TAIL,
        source="B.2, after (17)",
        uses=["sc-taylor-2N", "sc-linear-2N"],
        note="Near x = 1/N the left side tends to 1 − e⁻², which is below 9/10.",
    ),
    claim(
        "sc-tail-2N-repaired",
        "1 - (1 - x)^(2*N) >= 0.86*N*x",
        vars=TAIL,
        repairs="sc-tail-2N",
        note="0.86 takes the place of 9/10.",
    ),
    claim(
        "sc-head-half",
        "1 - (1 - x)^(N/2) >= 1 - (1 - 1/N)^(N/2) >= 1 - exp(-1/2) >= 1/5",
        vars=HEAD,
        source="C.2",
    ),
    claim(
        "sc-taylor-half",
        "1 - (1 - x)^(N/2) >= N/2*x - N*(N - 2)/8*x^2",
        vars=TAIL,
        source="C.2",
        note="The series' next term has the wrong sign when 1 < N/2 < 2.",
    ),
    claim(
        "sc-taylor-half-repaired",
        "1 - (1 - x)^(N/2) >= N/2*x - N*(N - 2)/8*x^2",
        vars=TAIL,
        assume=["N != 3"],
        repairs="sc-taylor-half",
        note="It holds for every N but 3.",
    ),
    claim("sc-linear-half", "N/2*x - N*(N - 2)/8*x^2 >= N/5*x", vars=TAIL, source="C.2"),
    claim(
        "sc-tail-half",
        "1 - (1 - x)^(N/2) >= N/5*x",
        vars=TAIL,
        source="C.2",
        uses=["sc-taylor-half", "sc-linear-half"],
    ),
]
