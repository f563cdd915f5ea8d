"""Results for people and for scripts: the terminal, JSON, Markdown, LaTeX and HTML."""
