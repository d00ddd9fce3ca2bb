"""Executes a notebook in a Jupyter kernel, with other parameters, and prints what its cells put out."""

import sys

import nbformat
from nbclient import NotebookClient

path, parameters = sys.argv[1:]
notebook = nbformat.read(path, 4)
for cell in notebook.cells:
    if "parameters" in cell.metadata.get("tags", []):
        cell.source = parameters
NotebookClient(notebook, timeout=600, startup_timeout=300).execute()
for cell in notebook.cells:
    for output in cell.get("outputs", []):
        forms = output.get("data", {})
        print(output.get("text") or forms["text/plain"], *forms)
