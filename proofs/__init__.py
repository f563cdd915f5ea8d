"""The bundled papers, one folder each. They are loaded by path, like any other paper."""
