"""Results made by hand, so that reports are tested apart from the search and the provers."""

from fractions import Fraction
from pathlib import Path

import boundcheck
from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Coverage, Mend, Sampling, Violation
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed
from boundcheck.claims.steps import Step
from boundcheck.language.claim_files import read_claim_file
from boundcheck.report.folder import ReportFolder
from boundcheck.studies.table import FIGURES
from boundcheck.support.writing import Outputs

CONTROLS = "\x1b[31m\0\a\b\x7f\x9b\u202e"
MARKUP = r"""<b id=x>[red]*a*_b_ `c` $d$ \input{e} & 50% #f ~^ |"'</script>""" + CONTROLS
SPELLED = MARKUP.replace(CONTROLS, r"\x1b[31m\x00\x07\x08\x7f\x9b\u202e")


def write_reports(audits, folder):
    """Every format. The page is the last of the paths."""
    return ReportFolder(folder, Outputs(), latex=True).write(audits, [], FIGURES)


def finding(verdict, statement):
    """Evidence of the kind that a verdict carries, for `x^2 <= x` on the reals."""
    match Verdict(verdict):
        case Verdict.REFUTED:
            violation = Violation({"x": 2}, statement.conclusion, "exact", 64, {}, "4", "2", "-2", 1 / 3)
            return Finding(Verdict.REFUTED, violation=violation)
        case Verdict.PROVED:
            square = Step("square", "0 <= x^2", r"0 \le x^{2}", "a square")
            return Finding(Verdict.PROVED, proof=Step("chain", "goal", "g", "link by link", steps=(square,)))
        case Verdict.TESTED:
            return Finding(Verdict.TESTED, coverage=Coverage(12345, {"d": (1, 8)}, 0.02, 0.96, 0.4))
    return Finding(Verdict(verdict), reason="no point met the assumptions", remedy="loosen them")


def step(name, verdict, **options):
    claim = boundcheck.claim(name, "x^2 <= x", vars={"x": "real"}, **options)
    return Result(claim, {reading: finding(verdict, s) for reading, s in claim.readings.items()})


def reasoning(name, role, verdict, uses=()):
    readings = step(name, verdict).claim.readings
    claim = Claim(f"{name}/{role}", readings, role=role, uses=tuple(uses))
    return Result(claim, {reading: finding(verdict, s) for reading, s in readings.items()})


def square():
    domains = {"d": "int[1, inf)", "A": "psd(d)", "B": "psd(d)"}
    claim = boundcheck.claim("square", "A^2 <= B^2", vars=domains, let={"C": "B - A"}, assume=["C >= 0"])
    witness = {"d": 2, "A": [[1, 0], [0, 0]], "B": [[2, 1], [1, 1]]}
    sides = [["1", "0"], ["0", "0"]], [["5", "3"], ["3", "2"]]
    violation = Violation(witness, claim.default.conclusion, "exact", 64, {}, *sides, "≈-0.16227766", 0.02)
    return Result(claim, {"as written": Finding(Verdict.REFUTED, violation=violation)})


def statistical():
    claim = boundcheck.claim(
        "tail", "P(abs(z) > t) <= 1/10", vars={"t": "real(0, inf)"}, random={"z": "normal()"}
    )
    link, sampling = claim.default.conclusion, Sampling(7, 40_000, 5e-10)
    violation = Violation(
        {"t": Fraction(1, 2)}, link, "statistical", 64, {}, "≈0.617", "1/10", "≈-0.517", 0.7, sampling
    )
    return Result(claim, {"as written": Finding(Verdict.REFUTED, violation=violation, mend=Mend(10.0))})


def paper():
    """A false theorem with a repair, a true one whose proof breaks, and one of each other kind of result."""
    results = [
        step("basic", "proved", source="Lemma 1"),
        step("slip", "refuted", source="(2)", uses=["basic"], note="The square is on the wrong side."),
        step("slip-mended", "proved", repairs="slip"),
        step("next", "refuted", source="(3)", uses=["slip"]),
        step("false-theorem", "refuted", source="Theorem 1", uses=["next", "basic"], theorem=True),
        step("mended-theorem", "tested", repairs="false-theorem", uses=["slip-mended"]),
        step("leap", "tested", follows_from=["basic"]),
        reasoning("leap", "inference", "refuted", ["basic"]),
        step("true-theorem", "tested", source="Theorem 2", uses=["leap"], theorem=True),
        step("unknown", "undecided"),
        step("ambiguous", "tested", readings={"strict": {"show": "x^2 < x"}}),
        square(),
        statistical(),
    ]
    about = {"title": "On squares", "text": "arXiv v1", "versions": {"boundcheck": "0.1.0"}, "seed": 3}
    return Audit("squares", results, command=["boundcheck", "check", "my claims.toml"], **about)


def with_proofs():
    """Real proofs and a real counterexample, with symbols and readings that the paper explains."""
    chain = {"vars": {"x": "real[0, 1]", "law": "int[0, 1]"}, "show": "0 <= x + law <= x^2 + law <= 2"}
    strict = {"strict": {"show": "0 <= x + law < x^2 + law <= 2"}, "twice": {"show": "2*x <= x^2"}}
    claims = [
        boundcheck.claim("lem-F.8", "log(x) <= x - 1", vars={"x": "real(0, inf)"}, source="Lemma F.8"),
        boundcheck.claim("eq-13", **chain, readings=strict, source="(13)"),
    ]
    powers = " + ".join(f"x^{{{k}}}" for k in range(200))
    long = Step("have", "goal", "g", "First.", steps=(Step("intervals", "goal", rf"0 \le {powers}", "So."),))
    slips = [f"slip-{k}" for k in range(7)]
    results = [
        step("thm-3.1", "refuted", source="Theorem 3.1", uses=slips, theorem=True),
        step("better", "tested", repairs="thm-3.1", note="Ψ bounds it."),
        *map(boundcheck.check, claims),
        Result(step("long", "proved").claim, {"as written": Finding(Verdict.PROVED, proof=long)}),
        *(step(name, "refuted") for name in slips),
        *(step(f"eq-{k}", "tested", source=f"({k})", note="Like Lemma F.8.") for k in range(110, 150)),
    ]
    meanings = {"Psi(m)": "the spread", "law": "the law: 0 is Gaussian", "strict": "the sides may not meet"}
    return Audit("proofs", results, meanings=meanings)


def hostile():
    """Markup of every format, wherever a user's text can stand."""
    results = [
        step(
            MARKUP, "refuted", source=MARKUP, note=MARKUP, theorem=True, readings={MARKUP: {"show": "x < 1"}}
        ),
        step("user", "refuted", uses=[MARKUP], repairs=MARKUP),
    ]
    malformed = Malformed(MARKUP, MARKUP)
    results.append(Result(Claim("odd", {"r": malformed}), {"r": Finding(Verdict.ILL_POSED, MARKUP, MARKUP)}))
    return Audit(MARKUP, results, title=MARKUP, text=MARKUP, notes=[MARKUP], command=["boundcheck", MARKUP])


def every_construct():
    """The exam's statements, which use the whole language, and names in other scripts."""
    claims = [*read_claim_file(Path(__file__).parents[1] / "data" / "exam.toml").claims]
    claims.append(
        boundcheck.claim("names", "Я^2 + β_hat <= ℓ", vars=dict.fromkeys(["Я", "β_hat", "ℓ"], "real"))
    )
    failed = Finding(Verdict.ILL_POSED, "for the sake of the test")
    return Audit("exam", [Result(claim, dict.fromkeys(claim.readings, failed)) for claim in claims])


def with_shared_definitions():
    let = {"S": " + ".join(f"x^{k}/{k + 1}" for k in range(2, 20)), "U": "S^2"}
    claims = [
        boundcheck.claim(name, "U >= 0", vars={"x": "real"}, let=let) for name in ("first", "second", "third")
    ]
    return Audit("shared", [Result(c, {"as written": finding("proved", c.default)}) for c in claims])
