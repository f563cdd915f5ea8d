"""The commands that the reader knows. Any other is refused."""


def words(text: str) -> list[str]:
    return text.split()


def commands(names: str) -> list[str]:
    return ["\\" + name for name in words(names)]


def _meaning(table: dict[str, str]) -> dict[str, str]:
    """From each spelling to its meaning, given the spellings of each meaning."""
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


THIN, WIDE, ROW = r"\,", r"\quad", "\\\\"
SYNONYMS = {"\\ ": THIN} | _meaning(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"\coloneqq \coloneq \eqqcolon \triangleq \equiv \doteq ≔",
        r"\ne": r"\neq ≠",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\prec": "≺",
        r"\succ": "≻",
        r"\in": "∈",
        "-": "− –",
        "*": r"\ast \star ∗",
        "/": r"\div \slash",
        ":": r"\colon",
        r"\cdot": r"\cdotp \centerdot · ⋅",
        r"\times": "×",
        r"\odot": "⊙",
        r"\top": r"\intercal ⊤",
        r"\dagger": r"\dag",
        r"\infty": "∞",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\ell": "ℓ",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \hdots …",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\overset": r"\stackrel",
        r"\wedge": r"\land",
        r"\vee": r"\lor",
        r"\neg": r"\lnot",
        r"\implies": r"\Rightarrow \Longrightarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow",
        "|": r"\vert \mid",
        r"\|": r"\Vert \parallel ‖ ∥",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        "{": r"\bgroup",
        "}": r"\egroup",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        THIN: r"\; \: \> ~ \thinspace \medspace \thickspace \enspace \enskip",
        WIDE: r"\qquad \hfill $ \[ \] \( \)",
        ROW: r"\cr \newline",
    }
)
# These change how a formula looks, and nothing that it says.
LOOKS = commands(
    """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere ! /
    allowbreak nobreak displaybreak mathstrut strut mathop mathrel mathbin mathord mathopen mathclose
    mathinner mathpunct smash boxed mathclap mathllap mathrlap lefteqn shoveleft shoveright MoveEqLeft
    negthinspace negmedspace negthickspace small footnotesize scriptsize normalsize large Large normalfont"""
)
LOOKS_WITH_ARGUMENT = commands(
    "label tag phantom hphantom vphantom vspace color textcolor stepcounter refstepcounter"
)
LOOKS_WITH_OPTION = commands("smash displaybreak MoveEqLeft color textcolor mathclap mathllap mathrlap")
DISPLAYS = words("""equation align aligned alignat alignedat flalign gather gathered multline multlined split
    eqnarray displaymath math subequations dmath subarray""")
MATRICES = _meaning(
    {"": "matrix smallmatrix array", "(": "pmatrix psmallmatrix", "[": "bmatrix bsmallmatrix"}
)

GREEK = words("""alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell""")
FONTS = _meaning(
    {
        "bold": r"\mathbf \boldsymbol \bm \pmb \vec \mathbold \bold \overrightarrow \Vec",
        "upright": r"\mathrm \operatorname \mathtt",
        "cal": r"\mathcal \mathscr",
        "bb": r"\mathbb \mathbbm \mathds \Bbb",
        "frak": r"\mathfrak",
        "sf": r"\mathsf",
        "": r"\mathit \mathnormal",
    }
)
FONT_SWITCHES = {
    r"\bf": "bold",
    r"\rm": "upright",
    r"\tt": "upright",
    r"\cal": "cal",
    r"\sf": "sf",
    r"\it": "",
}
TEXTS = dict.fromkeys(
    commands("text textrm textnormal textup textit textsc texttt mbox hbox emph"), r"\mathrm"
)
TEXTS |= {r"\textbf": r"\mathbf", r"\textsf": r"\mathsf"}
ACCENTS = _meaning(
    {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline \widebar",
        "tilde": r"\tilde \widetilde",
        "check": r"\check \widecheck",
        "dot": r"\dot",
        "ddot": r"\ddot",
        "breve": r"\breve",
        "ring": r"\mathring",
        "under": r"\underline \underbar",
    }
)
RAISED_MARKS = {"*": "star", r"\prime": "prime"}

# Words of prose that are part of a statement, as the signs that the grammar knows them by.
PHRASES = {
    **dict.fromkeys(["for", "for all", "for any", "for each", "for every"], r"\forall"),
    **dict.fromkeys(["if", "else if", "when", "whenever"], r"\if"),
    **dict.fromkeys(["otherwise", "else", "o.w", "o/w"], r"\otherwise"),
    **dict.fromkeys(["provided", "provided that"], r"\provided"),
    "for some": r"\exists",
    "and": r"\and",
    "or": r"\or",
    "not": r"\neg",
    "implies": r"\implies",
}
RELATIONS = {
    "<": "<",
    ">": ">",
    "=": "==",
    r"\le": "<=",
    r"\ge": ">=",
    r"\ne": "!=",
    r"\prec": "<",
    r"\succ": ">",
    r"\preceq": "<=",
    r"\succeq": ">=",
}
LOEWNER = commands("prec succ preceq succeq")
PRODUCTS = ["*", "/", ".", *commands("cdot times odot circ bullet")]
BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
FOLDS = {"sum": "sum", "prod": "prod", "max": "max", "min": "min", "sup": "max", "inf": "min"}
# Functions that LaTeX has a command for.
NAMED = words("""log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth
    arcsin arccos arctan det dim ker deg gcd min max sup inf Pr arg""")

# Words that are one name even with no backslash and no font.
UNMARKED = {
    *(name for name in NAMED if len(name) > 2),
    *words("ln Pr Tr Var Cov diag rank sign sgn argmin argmax"),
}
ORDERS = ("O", "o", "Omega", "Theta", "poly", "polylog")
MINIMISERS = ("arg", "argmin", "argmax", "Argmin", "Argmax", "argsup", "arginf")

OTHER_RELATIONS = _meaning(
    {
        "asymptotic notation": r"\lesssim \gtrsim \asymp \ll \gg \propto \lessapprox \gtrapprox",
        "approximate equality": r"\approx \simeq \cong",
        "unspecified laws": r"\sim",
        "limits": r"\to \rightarrow \longrightarrow \xrightarrow \downarrow \uparrow",
        "sets": r"\in \notin \ni \subset \subseteq \supset \supseteq",
        "assignments": r"\leftarrow \gets \mapsto",
    }
)
CONCEPTS = OTHER_RELATIONS | _meaning(
    {
        "integrals": r"\int \iint \oint",
        "derivatives": r"\partial",
        "gradients": r"\nabla",
        "limits": r"\lim \limsup \liminf",
        "infinite values": r"\infty",
        "sets": r"\cup \cap \bigcup \bigcap \setminus \backslash \emptyset \varnothing \#",
        "an ellipsis": r"\dots \vdots \ddots",
        "tensor products": r"\otimes \oplus \bigotimes \bigoplus",
        "a choice of sign": r"\pm \mp",
        "congruences": r"\pmod \mod",
        "orthogonal complements": r"\perp \bot",
        "minimisers": r"\argmin \argmax",
    }
)
