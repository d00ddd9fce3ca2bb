"""What a notebook's ranks run: python -m gompi.worker.

Whoever starts this lets the job's notebook run any code here.
"""

from .notebook.rank import main

if __name__ == "__main__":
    main()
