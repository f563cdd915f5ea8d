"""Names as a paper would set them: `beta_hat_A`, `w_star`, `x0`, `η`."""

import re
import unicodedata

_LETTERS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
_GREEK = {name: name for name in _LETTERS.split()} | {"lam": "lambda", "Lam": "Lambda", "eps": "varepsilon"}
_ACCENTS = ("hat", "bar", "tilde")
_RAISED = {"star": "*", "squared": "2"}


def greek_command(letter: str) -> str | None:
    """The name of LaTeX's command for a Greek letter, if it has one."""
    described = unicodedata.name(letter, "")
    if not described.startswith("GREEK"):
        return None
    spelled = described.replace("LAMDA", "LAMBDA").removesuffix(" SYMBOL").split()[-1].lower()
    command = _GREEK.get(spelled.capitalize() if "CAPITAL" in described else spelled)
    return "varepsilon" if letter == "ε" else command


def unicode_name(name: str) -> str:
    """The name for a label in plain text: `eta` is η."""
    command = _GREEK.get(name, "ell").removeprefix("var")
    if command == "ell":
        return name
    case = "CAPITAL" if command[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {command.upper().replace('LAMBDA', 'LAMDA')}")


def _split(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", name.rstrip("'"))
    return [word for word in re.split(r"_|(?<=\D)(?=\d+$)", plain) if word] or ["x"]


def name_words(name: str) -> list[str]:
    """The letter, accents and subscripts of a name, with Greek letters spelled as their commands are."""
    return [(greek_command(word) if len(word) == 1 else _GREEK.get(word)) or word for word in _split(name)]


def _word(word: str, *, bold: bool = False) -> str:
    if command := greek_command(word) if len(word) == 1 else _GREEK.get(word):
        return rf"\boldsymbol{{\{command}}}" if bold else f"\\{command}"
    word = re.sub(r"[\W_]", "", word) or "x"
    if bold:
        return rf"\mathbf{{{word}}}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def latex_name(
    name: str, *, bold: bool = False, script: bool = False, subscripts: tuple[str, ...] = ()
) -> str:
    """The name in LaTeX. It holds no markup from the name itself, whatever the name is."""
    head, *tail = _split(name)
    written = rf"\mathcal{{{head}}}" if script and re.fullmatch("[A-Z]", head) else _word(head, bold=bold)
    for word in tail:
        if word in _ACCENTS:
            written = rf"\{word}{{{written}}}"
    below = [*(_word(word) for word in tail if word not in (*_ACCENTS, *_RAISED)), *subscripts]
    above = "".join(_RAISED.get(word, "") for word in tail) + r"\prime " * name.count("'")
    return written + (f"_{{{','.join(below)}}}" if below else "") + (f"^{{{above}}}" if above else "")
