"""Telling the files that boundcheck wrote from a user's own, by their contents alone.

A document or a picture carries a seal: a comment with a checksum of the rest, so that one which a user has
edited is theirs. JSON and CSV have no comments, and are known by their fields.
"""

import csv
import hashlib
import io
import re
import zlib
from pathlib import Path

_MAX_BYTES = 200_000_000
_WORDS = b"Written by boundcheck, checksum "
_SEAL = re.compile(re.escape(_WORDS) + rb"([0-9a-f]{16})")

# For each format: its comment, and what the comment stands before.
_COMMENTS = {
    "md": (b"\n[//]: # (%s)\n", b""),
    "tex": (b"%% %s\n", b""),
    "html": (b"<!-- %s -->\n", b"</html>"),
    "svg": (b"<!-- %s -->\n", b"</svg>"),
    "pdf": (b"%% %s\n", b"startxref"),
    "png": (b"tEXtComment\0%s", b"\0\0\0\0IEND"),
}

RESULTS = re.compile(rb'\{\s*"schema": *\d+,\s*"papers": *\[\s*\{\s*"id":')
_DATA = (
    RESULTS.pattern + rb'.*?"versions": *\{\s*"boundcheck":',
    rb'\{\s*"schema": *\d+,\s*"figure": *"(ding|goldfarb)-\w+",\s*"paper":',
    rb'\{\s*("schema": *\d+,\s*)?"probes": *\[\s*\{\s*"id": *"[\w-]+",\s*"outcome":',
)
_HEADERS = (
    rb"after,task,excess,bias,variance\n",
    rb"eta,N,d,excess,bias,variance,digits,diverges,repaired_lower,repaired_upper,repaired_reason\n",
    rb"epochs,d,N,w_star,eta,order,forgetting,stderr\n",
    rb"transform,p,trials(,(\w+),\2_stderr)+\n",
    rb"method,w,run,tasks_learnt,task,accuracy,penalty\n",
)
_WORDED_COLUMNS = {"diverges", "repaired_reason", "w_star", "order", "transform", "method"}
# What the first release wrote has no seal. Nor has its command a seed, as every sealed report's has.
_UNSEALED = (
    rb"# .*\n## Reproducing this\n\nSeed \d+; boundcheck [^\n]*\n\n`+text\nboundcheck (?!.* --seed ).*`\n\Z",
    rb"% Findings of boundcheck\. .*\nSeed \d+; boundcheck (?!.*-seed )[^\n]*\n\n\\endgroup\n+\Z",
    rb'<!doctype html>.*?href="#findings">boundcheck</a>(?!.* --seed \d+ --effort ).*</html>\Z',
    rb"\x89PNG.{7}IHDR.{8}\x08\x06.{7}\0\0\0\x09pHYs\0\0\x13\xfe\0\0\x13\xfe\x01.{8}IDAT",
    rb'<\?xml[^>]*>\n<!DOCTYPE[^>]*>\n<svg [^>]*>\n <defs>.*?"figure_1".*?#e4e4e4; stroke-width: 0\.6;',
    rb"%PDF-1\.4\n.*?/MediaBox \[ 0 0 (460\.8|475\.2|864) 288 \].*obj\n<< >>\nendobj\nxref\n.*%%EOF\n\Z",
)


def sealed(content: bytes, file_format: str) -> bytes:
    place = content.rindex(_COMMENTS[file_format][1])
    return content[:place] + _seal(_checksum(content), file_format) + content[place:]


def is_ours(path: Path) -> bool:
    """Whether boundcheck wrote this file as it stands. It never writes a link."""
    content = _content(path)
    if seals := _SEAL.findall(content):
        forms = (_plain_lines(_seal(seals[-1], file_format)) for file_format in _COMMENTS)
        if any(_checksum(content.replace(form, b"")) == seals[-1] for form in forms):
            return True
    if any(re.match(header, content) for header in _HEADERS):
        return _has_only_our_rows(content)
    patterns = _DATA if seals else (*_DATA, *_UNSEALED)
    return any(re.match(pattern, content, re.DOTALL) for pattern in patterns)


def _has_only_our_rows(table: bytes) -> bool:
    """A remark, a formula or a further field makes a table the user's."""
    try:
        columns, *rows = csv.reader(io.StringIO(table.decode()))
        for row in rows:
            for column, field in zip(columns, row, strict=True):
                if field and column not in _WORDED_COLUMNS:
                    float(field)
    except (ValueError, csv.Error):
        return False
    return True


def was_edited(path: Path) -> bool:
    content = _content(path)
    began_as_ours = _SEAL.search(content) or any(re.match(header, content) for header in _HEADERS)
    return bool(began_as_ours) and not is_ours(path)


def head(path: Path) -> bytes:
    """The start of a file, which tells its kind without reading a large one."""
    return _content(path, most=200)


def _content(path: Path, most: int = _MAX_BYTES) -> bytes:
    try:
        if path.is_symlink() or not path.is_file():
            return b""
        with path.open("rb") as file:
            return _plain_lines(file.read(min(most, path.stat().st_size)))
    except OSError:
        return b""


def _plain_lines(content: bytes) -> bytes:
    """Git may change the ends of lines, which is no edit."""
    return re.sub(rb"\r+\n", b"\n", content)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(_plain_lines(content)).hexdigest()[:16].encode()


def _seal(checksum: bytes, file_format: str) -> bytes:
    comment = _COMMENTS[file_format][0] % (_WORDS + checksum)
    if file_format == "png":
        return (len(comment) - 4).to_bytes(4) + comment + zlib.crc32(comment).to_bytes(4)
    return comment
