"""Prose for the terminal."""

import shutil
import textwrap


def paragraph(text: str, *, indent: str = "") -> str:
    width = max(min(shutil.get_terminal_size().columns, 110), 40)
    return textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent)
