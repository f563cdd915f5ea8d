"""Names as a paper would set them: `beta_hat_A`, `w_star`, `x0`, `η`."""

import re
import unicodedata

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_GREEK = {name: name for name in f"{_LOWER} {_UPPER}".split()} | {"lam": "lambda", "eps": "epsilon"}
_ACCENTS = ("hat", "bar", "tilde")


def _word(word: str, *, bold: bool = False) -> str:
    if len(word) == 1 and (letter := unicodedata.name(word, "")).startswith("GREEK"):
        spelled = letter.replace("LAMDA", "LAMBDA").removesuffix(" SYMBOL").split()[-1].lower()
        word = spelled.capitalize() if "CAPITAL" in letter else spelled
    if word in _GREEK:
        return rf"\boldsymbol{{\{_GREEK[word]}}}" if bold else f"\\{_GREEK[word]}"
    word = re.sub(r"[\W_]", "", word)
    if bold:
        return rf"\mathbf{{{word}}}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def latex_name(name: str, *, bold: bool = False, subscripts: tuple[str, ...] = ()) -> str:
    """The name in LaTeX. It holds no markup from the name itself, whatever the name is."""
    plain = unicodedata.normalize("NFKC", name.rstrip("'"))
    head, *tail = [word for word in re.split(r"_|(?<=\D)(?=\d+$)", plain) if word] or ["x"]
    written = _word(head, bold=bold)
    for accent in (word for word in tail if word in _ACCENTS):
        written = rf"\{accent}{{{written}}}"
    below = [*(_word(word) for word in tail if word not in (*_ACCENTS, "star")), *subscripts]
    above = "*" * ("star" in tail) + r"\prime " * name.count("'")
    return written + (f"_{{{','.join(below)}}}" if below else "") + (f"^{{{above}}}" if above else "")
