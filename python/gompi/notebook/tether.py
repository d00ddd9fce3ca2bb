"""Becomes a gompirun that ends when the kernel does, however that happens."""

import ctypes
import os
import signal
import sys

from .._gompirun import replace_process

_PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    kernel, *args = sys.argv[1:]
    if sys.platform == "linux":  # elsewhere the hub stops the job, when its input ends
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    if os.getppid() == int(kernel):
        replace_process(args)
