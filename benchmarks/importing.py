"""The cost of importing a paper grows in step with its length."""

import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.harness import Row, best_time, duration
from boundcheck.language.papers.importing import import_paper

# Each copy has symbols and numbers of its own, so that no cache helps the longer paper.
SECTION = r"""
\newcommand{\gap}{\Delta_{@}}
\begin{lemma}\label{lemma@}
Let $x_{@} \in \R^d$ and $\gap = \norm{x_{@}}^2 + @$, and suppose that $\eta_{@} \le 1/@$. Then
\[ \eta_{@} \gap \le \gap + f(x_{@}) . \]
\end{lemma}
\begin{proof} By Lemma~\ref{lemma#},
\begin{align}
  \sum_{i=1}^n (a_i - @)^2 &\le n \max_{i \in [n]} (a_i - @)^2 \label{step@} \\
  &\le \frac{\gap}{\sqrt{\eta_{@}}} + \E[g(x_{@})] && \text{by \eqref{step#}} \\
  &\lesssim \log(@ n) .
\end{align}
\end{proof}
"""
_NUMBERS = count(1)


def _seconds(sections: int) -> float:
    def import_twice() -> None:
        numbers = [next(_NUMBERS) for _ in range(sections)]
        text = "".join(SECTION.replace("@", str(n)).replace("#", str(n - 1)) for n in numbers)
        with tempfile.TemporaryDirectory() as folder:
            for start in ("", "\n"):  # the second time, every link has moved
                Path(folder, "paper.tex").write_text(start + text)
                import_paper(Path(folder, "paper.tex"), Path(folder, "paper.toml"))

    return best_time(import_twice, repeats=2)


def rows() -> Iterator[Row]:
    short, long = _seconds(25), _seconds(250)
    note = f"{duration(long)} against {duration(short)}"
    yield Row(
        "import and import again, 1,000 links", "itself at 100", long / short, 13, at_most=True, note=note
    )
