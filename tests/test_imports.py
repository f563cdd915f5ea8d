"""No module relies on another having been imported before it."""

import pickle
import subprocess
import sys

import grimp
import pytest

import boundcheck
from boundcheck.functions import exp

IMPORT_EACH_AFRESH = """
import importlib, sys
for name in sys.argv[1:]:
    for loaded in [each for each in sys.modules if each.partition(".")[0] == "boundcheck"]:
        del sys.modules[loaded]
    importlib.import_module(name)
"""
NOT_IMPORTABLE = {"boundcheck.__main__", "boundcheck.support.processes.windows_tether"}


def run(program, *arguments, data=None):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout.decode()


def graph():
    return grimp.build_graph("boundcheck", cache_dir=None, exclude_type_checking_imports=True)


def test_a_module_that_imports_terms_but_no_record_can_be_the_first():
    """These are the ones at risk, since the import linter rules out circles."""
    modules = graph()
    with_terms, with_records = (
        modules.find_downstream_modules(f"boundcheck.{package}", as_package=True)
        for package in ("terms", "operations")
    )
    at_risk = (with_terms - with_records) | modules.find_descendants("boundcheck.terms")
    run(IMPORT_EACH_AFRESH, *sorted(at_risk))


@pytest.mark.acceptance
def test_any_module_can_be_the_first():
    run(IMPORT_EACH_AFRESH, *sorted(graph().modules - NOT_IMPORTABLE))


@pytest.mark.parametrize("depth", [1, 150])
def test_a_process_that_unpickles_a_term_finds_its_operations(depth):
    _, A, z = boundcheck.variables(d="int[1, inf)", A="psd(d)", z="chi2(3)")
    term = A[0, 0] + z
    for _ in range(depth):
        term = exp(term)
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).digest.hex())"
    assert run(program, data=pickle.dumps(term)).strip() == term.digest.hex()


def test_rigorous_evaluation_imports_no_front_end_and_no_floats():
    laws = {"z": "normal(3)", "s": "rademacher(3)"}
    show = "P(norm(z)^2 > 2) + E(exp(s[0]*s[1] + s[2])) + eigmax(E(z*z.T)) > 0"
    statement = boundcheck.claim("closed", show, random=laws).default.expanded.conclusion
    program = """
import pickle, sys
from boundcheck.evaluate.rigorous import truth_of
from boundcheck.support.meter import Meter
print(truth_of(pickle.load(sys.stdin.buffer), 128, Meter()), *sys.modules)
"""
    truth, *modules = run(program, data=pickle.dumps(statement)).split()
    unwanted = ("language", "terms.latex", "terms.sympy_input", "evaluate.floats", "support.parallel")
    assert truth == "True"
    assert not {f"boundcheck.{name}" for name in unwanted}.intersection(modules)
