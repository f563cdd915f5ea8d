"""A paper's own formula on the page. It is typeset only if the converter is known to set all of it."""

import re

from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

from boundcheck.report.html.mathml import mathml
from boundcheck.support.errors import printable

_MAX_LENGTH = 2000
_SYNONYMS = {
    "bm": "boldsymbol",
    "mathbbm": "mathbb",
    "mathds": "mathbb",
    "textup": "mathrm",
    "textrm": "text",
}
_LAYOUT = {
    *("frac", "dfrac", "tfrac", "sqrt", "binom", "left", "right", "middle", "limits", "quad", "qquad"),
    *("big", "Big", "bigg", "Bigg", "bigl", "Bigl", "biggl", "Biggl", "bigr", "Bigr", "biggr", "Biggr"),
    *("text", "operatorname", "mathrm", "mathbf", "mathit", "mathcal", "mathbb", "mathsf", "boldsymbol"),
    *("hat", "widehat", "tilde", "widetilde", "bar", "overline", "vec", "dot", "mathop"),
    *("log", "ln", "exp", "sin", "cos", "tan", "min", "max", "sup", "inf", "lim", "det", "arg", "Pr"),
}


def quoted(latex: str) -> Markup:
    written = re.sub(r"\\([A-Za-z]+)", lambda command: "\\" + _SYNONYMS.get(command[1], command[1]), latex)
    commands = set(re.findall(r"\\([A-Za-z]+)", written)) - _LAYOUT
    is_plain = len(latex) <= _MAX_LENGTH and latex.isprintable() and not re.search(r"[%#&$]", latex)
    if is_plain and all(convert_symbol(f"\\{command}") for command in commands):
        return mathml(written)
    return Markup("<code>{}</code>").format(printable(latex))
