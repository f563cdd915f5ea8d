"""The pieces of a display joined into statements, each a chain with its side conditions."""

import re
from itertools import pairwise

from boundcheck.language.latex.tokens import Tokens, spelled
from boundcheck.language.papers.pieces import (
    CONDITIONS,
    IMPLICATIONS,
    OPERATORS,
    ROWS,
    WIDE,
    Chain,
    Piece,
    cut,
)


def chains(tokens: Tokens) -> list[Chain]:
    """Whatever is left out of the chains, such as words and labels, is noted on their signs."""
    found: list[Chain] = []
    current: Chain | None = None
    pieces = cut(tokens)
    for piece, following in zip(pieces, [*pieces[1:], Piece()], strict=True):
        chain = piece.chain
        if not piece.is_empty:
            if found and not piece.first and piece.follows(ROWS):
                current = found[-1]
            if current is not None and _continues(current, piece, following):
                commas = [token for token in piece.gap if token.text == ","]
                current.sides[-1] += commas if piece.first and not piece.follows(ROWS) else []
                current.extend(chain)
            elif found and _is_condition(piece, found[-1], current is not found[-1]):
                chain.lead, current = piece.words, chain
                found[-1].conditions.append(chain)
            else:
                arrows = [token.text for token in piece.gap if token.text in IMPLICATIONS]
                chain.lead, current = arrows[0] if arrows else piece.words, chain
                found.append(chain)
        # What comes before the first relation, as a display's label often does, belongs to the first link.
        sign = found[-1].signs[-1] if found and found[-1].signs else following.after
        sign.labels += piece.after.labels
        sign.notes += piece.after.notes
        sign.cites += piece.after.cites
    for before, chain in pairwise(found):
        if before.is_quantifier:
            chain.conditions += [before, *before.conditions]
    return [chain for chain in found if not chain.is_quantifier or chain is found[-1]]


def _continues(current: Chain, piece: Piece, following: Piece) -> bool:
    if not piece.first:
        return True
    if piece.follows(IMPLICATIONS) or piece.words:
        return False
    if current.is_quantifier and not current.signs and piece.chain.signs:
        return len(piece.chain.sides[0]) == 1 and not piece.follows(WIDE)  # as in "\forall x, y > 0"
    if not current.is_complete:
        return bool(current.signs) or not (piece.follows(ROWS) and piece.follows({",", "."}))
    if piece.follows({",", ";", "."}):
        is_list = not piece.chain.signs and not piece.follows(ROWS | WIDE) and piece.first != r"\forall"
        return is_list and not piece.follows({";", "."})
    is_left_side = piece.chain.signs or (
        following.chain.signs and not following.first and not following.follows(ROWS)
    )
    if piece.first in OPERATORS:
        return piece.first != "-" or not is_left_side or not piece.follows(ROWS)
    return not is_left_side and piece.first != r"\forall" and (piece.follows(ROWS) or piece.first != "(")


def _is_condition(piece: Piece, chain: Chain, follows_one: bool) -> bool:
    if piece.follows(IMPLICATIONS) or chain.is_quantifier:
        return False
    if CONDITIONS.match(piece.words) or piece.first == r"\forall":
        return True
    if piece.follows(ROWS):
        return False
    is_range = any(sign.token.text == r"\in" for sign in piece.chain.signs)
    return (
        follows_one
        or is_range
        or bool(re.fullmatch(r"[a-z]=\d", spelled(piece.chain.tokens).replace(" ", "")))
    )
