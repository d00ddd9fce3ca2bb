"""Runs a cell's code on a rank, and displays what it makes."""

from __future__ import annotations

import ast
import base64
import io
import linecache
import os
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

from .protocol import Message

_FORMS = {
    "_repr_html_": "text/html",
    "_repr_markdown_": "text/markdown",
    "_repr_latex_": "text/latex",
    "_repr_svg_": "image/svg+xml",
    "_repr_png_": "image/png",
    "_repr_jpeg_": "image/jpeg",
}


def _is_figure(value: object) -> bool:
    figures = sys.modules.get("matplotlib.figure")
    return figures is not None and isinstance(value, figures.Figure)


def _forms_of(value: Any) -> Message:
    forms: Message = {"text/plain": repr(value)}
    if _is_figure(value):
        picture = io.BytesIO()
        value.savefig(picture, format="png", bbox_inches="tight")
        forms["image/png"] = picture.getvalue()
    for method, form in _FORMS.items():
        if hasattr(type(value), method) and (data := getattr(value, method)()) is not None:
            forms[form] = data[0] if isinstance(data, tuple) else data
    return {form: base64.b64encode(data).decode() if isinstance(data, bytes) else data for form, data in forms.items()}


class Cells:
    """The variables that a rank keeps between cells."""

    current: Cells  # for the plots' backend

    def __init__(self, send: Callable[[str, object], None]) -> None:
        Cells.current, self._send = self, send
        # As a module named __main__, so that pickle finds the classes that cells define.
        self._module = sys.modules["__main__"] = types.ModuleType("__main__")
        self.variables = vars(self._module)
        self.variables["display"] = self.display
        os.environ["MPLBACKEND"] = "module://gompi.notebook.plots"

    def display(self, *values: object) -> None:
        """Shows values in the notebook, as IPython's display does."""
        for value in values:
            self._send("display", _forms_of(value))

    def show_plots(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            try:
                self.display(*map(pyplot.figure, pyplot.get_fignums()))
            finally:
                pyplot.close("all")

    def run(self, name: str, source: str) -> None:
        """Runs code, and displays the value of its last line and the plots that it leaves open."""
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        tree = ast.parse(source, name)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, name, "exec", dont_inherit=True), self.variables)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), name, "eval", dont_inherit=True), self.variables)
            if value is not None and not source.rstrip().endswith(";"):
                self.display(value)
                if _is_figure(value) and (pyplot := sys.modules.get("matplotlib.pyplot")):
                    pyplot.close(value)
        self.show_plots()


def describe(error: BaseException) -> str:
    """Returns a traceback that starts in the user's code."""
    frames = error.__traceback__
    own = (os.path.dirname(__file__), ast.__file__)
    while frames and frames.tb_frame.f_code.co_filename.startswith(own):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
