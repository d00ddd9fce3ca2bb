"""Lets a Jupyter kernel drive a job.

    kernel  <- gompirun's standard input and output ->  hub  <- MPI ->  every rank

The hub is the rank that gets gompirun's input. So nothing listens on a socket, and whatever
reaches another site goes through the job's own links.

In the kernel, magics.py reads the user's commands, job.py runs gompirun, and views.py shows
output. On the ranks, rank.py obeys requests, cells.py runs code, and output.py reports back.
"""
