"""Markdown as the LaTeX that has the same formulas, theorems and references, each on the same line."""

import re

_KINDS = "Theorem|Lemma|Proposition|Corollary|Claim|Fact|Definition|Assumption|Condition|Remark|Example"
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*"
_NAME = rf"(?:{_KINDS})[ ]{_NUMBER}"
# No part reaches past the next opening of its kind, so a text with many that are unclosed is still read once.
_PART = re.compile(
    rf"""
      ^[ ]{{0,3}}```math[ ]*(?P<fenced>\n.*?)(?:^[ ]{{0,3}}```|\Z)
    | ^[ ]{{0,3}}(?P<fence>```|~~~).*?(?:^[ ]{{0,3}}(?P=fence)|\Z) | `[^`\n]*` | <!--.*?(?:-->|\Z) | \\\$
    | \$\$(?P<display>(?:(?!\$\$|\n[ ]*\n[ ]*[\#*]).)*)(?P<closed>\$\$)?(?:[ ]*\((?P<tag>{_NUMBER})\))?
    | (?P<latex>
          \\\[(?:(?!\\\[|\n[ ]*\n).)*?\\\] | \\\((?:(?!\\\(|\n[ ]*\n).)*?\\\)
        | \\begin\{{(?P<environment>(?:equation|align|gather|multline|eqnarray)\*?)\}}
          .*?(?:\\end\{{(?P=environment)\}}|\Z)
        | \$(?:[^$\n]|\n(?![ ]*\n))+\$(?!\d)
        | ^\\(?:(?:re)?newcommand|def|DeclareMathOperator)[^\n]*
      )
    | ^(?P<marks>[>\#*_ ]*+)(?:
          (?<=[\#*_ ])(?P<theorem>(?P<kind>{_KINDS})(?:[ ]{_NUMBER})?)\b[.:*_ ]*(?:\((?P<title>[^()$\n]*)\))?
        | (?P<proof>Proof)\b(?:[ ]of[ ](?P<proved>{_NAME}))?
      )
    | ^(?P<level>\#+)[ ](?P<heading>[^\n]*)
    | (?P<end>[□∎■◻]|^\*\*)
    | (?P<cited>{_NAME}) | (?:\(|Eq(?:uation|n?\.)?[ ])(?P<equation>{_NUMBER})\)?
    | [\\%{{}}$\#]
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def as_latex(markdown: str) -> str:
    """Markdown marks no end of a theorem, so one runs to the next heading, bold opening or proof."""
    closing, has_title = "", False

    def opened(environment: str) -> str:
        nonlocal closing
        before, closing = closing, rf"\end{{{environment}}}" if environment else ""
        return before + (rf"\begin{{{environment}}}" if environment else "")

    def translated(part: re.Match[str]) -> str:
        nonlocal has_title
        if part["display"] is not None:
            tag = rf"\tag{{{part['tag']}}}" if part["tag"] else ""
            return rf"\[{part['display']}{tag}" + (r" \]" if part["closed"] else r"\section{}")
        if part["fenced"]:
            return rf"\[{part['fenced']}\]"
        if part["latex"]:
            return part[0]
        if part["theorem"] and part["marks"].strip("> "):
            label = "" if part["theorem"] == part["kind"] else rf"\label{{{part['theorem']}}}"
            return f"{opened(part['kind'].lower())}[{_words(part['title'] or '')}]{label}"
        if part["proof"]:
            return opened("proof") + (rf"[\ref{{{part['proved']}}}]" if part["proved"] else "[]")
        if part["level"]:
            is_title, has_title = part["level"] == "#" and not has_title, True
            return opened("") + (r"\title" if is_title else r"\section") + f"{{{_words(part['heading'])}}}"
        if part["end"]:
            return opened("")
        if label := part["cited"] or part["equation"]:
            return rf"\ref{{{label}}}"
        return " " + " \n" * part[0].count("\n")

    return _PART.sub(translated, markdown)


def _words(text: str) -> str:
    return re.sub(r"[\\%{}$#*\[\]]", "", text)
