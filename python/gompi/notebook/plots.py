"""The matplotlib backend of a notebook's ranks."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from .cells import Cells

FigureCanvas = FigureCanvasAgg


def show(*args: object, **options: object) -> None:
    Cells.current.show_plots()
