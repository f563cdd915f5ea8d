"""Takes out what only sets a formula on the page, and gives each sign one spelling."""

import re
from collections import Counter
from itertools import groupby

from boundcheck.language.latex.tokens import Stream, Token, Tokens, Unreadable, spelled, tokenise
from boundcheck.language.latex.tree import MAX_NESTING
from boundcheck.language.latex.vocabulary import (
    BARS,
    BRACKETS,
    DISPLAYS,
    LOOKS,
    LOOKS_WITH_ARGUMENT,
    LOOKS_WITH_OPTION,
    PHRASES,
    ROW,
    SYNONYMS,
    TEXTS,
    THIN,
    WIDE,
)
from boundcheck.terms.latex_names import greek_command

PROSE = r"\text "  # begins a token that holds words
_SIZE = re.compile(r"\\(?:m?(?P<long>left|right)|middle|[bB]igg?(?P<short>[lr]?)m?)")
_SIDED = {
    "l": {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle", r"\rvert": r"\lvert", r"\rVert": r"\lVert"},
    "r": {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle", r"\lvert": r"\rvert", r"\lVert": r"\rVert"},
}
_DELIMITERS = {*BRACKETS, *BRACKETS.values(), "|", r"\|"}
_LENGTH = re.compile(r"\s*-?[\d.]+\s*(pt|em|ex|mm|cm|in|mu)\s*")
_COMPOUNDS = {
    (":", "="): "=",
    ("=", ":"): "=",
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
    (r"\vcentcolon", "="): "=",
}
_CONNECTIVES = {"where", "since", "by", "then", "with", "as", "so", "because", "thus", "hence", "iff", "in"}


def cleaned(tokens: Tokens) -> list[Token]:
    stream, kept = Stream(tokens), list[Token]()
    while stream:
        token = stream.pop()
        for text in _read(token, stream):
            _append(kept, token._replace(text=text))
    return _without_number(_evened(kept))


def _evened(tokens: list[Token]) -> list[Token]:
    """Writers use `\\lvert` for any bar. Where the two sides are not equally many, none says its side."""
    counts = Counter(token.text for token in tokens)
    plain = {
        side: bar for bar, sides in BARS.items() if counts[sides[0]] != counts[sides[1]] for side in sides
    }
    return [token._replace(text=plain[token.text]) if token.text in plain else token for token in tokens]


def _read(token: Token, stream: Stream) -> list[str]:
    """What a token comes to, with the arguments that it takes."""
    text = _canonical(token)
    if text in LOOKS_WITH_OPTION:
        stream.optional()
    if text in LOOKS:
        return []
    if text in LOOKS_WITH_ARGUMENT:
        stream.take("*")
        stream.argument()
        return []
    if text in (r"\addtocounter", r"\setcounter"):
        stream.argument()
        stream.argument()
        return []
    if text in (r"\hspace", r"\mspace"):
        stream.take("*")
        return [] if spelled(stream.argument()).startswith("-") else [WIDE if text == r"\hspace" else THIN]
    if size := _SIZE.fullmatch(text):
        return _delimiter(stream, (size["long"] or size["short"] or "")[:1])
    if text in (r"\begin", r"\end"):
        return _environment(text, stream)
    if text in TEXTS:
        stream.push(_text(token, stream.argument()))
        return []
    if text == r"\operatorname":
        stream.take("*")
    if text == ROW and stream.peek() == "[" and _LENGTH.fullmatch(_ahead(stream)[1:].partition("]")[0]):
        stream.optional()
    return [text]


def _ahead(stream: Stream) -> str:
    return "".join(stream.peek(ahead) for ahead in range(12))


def _canonical(token: Token) -> str:
    if token.is_space:
        return " "
    if len(token.text) == 1 and (letter := greek_command(token.text)):
        return "\\" + letter
    return SYNONYMS.get(token.text, token.text)


def _append(kept: list[Token], token: Token) -> None:
    last = [each.text for each in kept[-2:]]
    if last and (compound := _COMPOUNDS.get((last[-1], token.text))):
        kept[-1] = token._replace(text=compound)
    elif token.text == THIN and (last[-1:] == [THIN] or last == [THIN, " "]):
        kept[-1] = token._replace(text=WIDE)
    elif token.text == "." and last == [".", "."]:
        kept[-2:] = [token._replace(text=r"\dots")]
    elif token.text == "}" and len(last) == 2 and last[0] == "{" and last[1] in _DELIMITERS:
        del kept[-2]
    elif token.text != " " or last[-1:] != [" "]:
        kept.append(token)


def _delimiter(stream: Stream, side: str) -> list[str]:
    """An invisible one is dropped, so that brackets pair across the rows of a display."""
    texts = [_canonical(token) for token in stream.argument() if not token.is_space]
    return [_SIDED.get(side, {}).get(text, text) for text in texts if text != "."]


def _environment(command: str, stream: Stream) -> list[str]:
    name = spelled(stream.argument()).removesuffix("*")
    if (
        command == r"\begin"
        and name in ("aligned", "gathered", "array")
        and re.match(r"\[[tbc]]", _ahead(stream))
    ):
        stream.optional()
    if command == r"\begin" and name in ("array", "subarray", "alignat", "alignedat"):
        stream.argument()
    return [WIDE] if name in DISPLAYS else [f"{command}{{{name}}}"]


def _text(command: Token, inside: Tokens) -> list[Token]:
    """Text as a name, a word of logic or prose, with the mathematics in it left as it is."""
    if sum(token.text in TEXTS for token in inside) > MAX_NESTING:
        raise Unreadable(f"text is nested past the limit of {MAX_NESTING} levels", command)
    tokens: list[Token] = []
    is_math = False
    for is_dollar, group in groupby(inside, lambda token: token.text in ("$", r"\(", r"\)")):
        part = list(group)
        if is_dollar:
            is_math ^= len(part) % 2 == 1
        elif is_math:
            tokens += part
        else:
            tokens += [command._replace(text=text) for text in _words(command, part)]
    return tokens


def _words(command: Token, part: Tokens) -> list[str]:
    plain = [token for token in part if token.text not in (*TEXTS, *LOOKS, r"\rm", "{", "}")]
    words = " ".join("".join(" " if _canonical(t) in (THIN, WIDE) else t.text for t in plain).split())
    if not words.strip(".,;"):
        return [*words] or [THIN]
    if phrase := PHRASES.get(words.lower().strip(".,; ")):
        return [phrase]
    is_set_off = part[0].is_space or part[-1].is_space
    if re.fullmatch(r"\\?[A-Za-z0-9]+", words) and not is_set_off and words not in _CONNECTIVES:
        return [TEXTS[command.text], "{", *(token.text for token in tokenise(words)), "}"]
    return [PROSE + words]


def _without_number(tokens: list[Token]) -> list[Token]:
    """A PDF converter writes an equation's number after it, as `\\quad (12)`."""
    tail = [(at, token.text) for at, token in enumerate(tokens) if token.text != " "][-16:]
    outline = "".join("~" if text == WIDE else "#" if len(text) > 1 else text for _, text in tail)
    number = re.search(r"(?<![-+*/=<>~])~+\((\d+|[A-Z])?(\.?\d+)+[a-z]?\)[~.,]*$", outline)
    return tokens[: tail[number.start()][0]] if number else tokens
