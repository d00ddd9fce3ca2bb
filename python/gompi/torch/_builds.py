"""Horovod's questions about how it was built. Scripts ask them to choose their options."""


def _yes(verbose: bool = False) -> bool:
    return True


def _no(verbose: bool = False) -> bool:
    return False


mpi_built = mpi_enabled = mpi_threads_supported = _yes
ccl_built = cuda_built = ddl_built = gloo_built = gloo_enabled = nccl_built = rocm_built = _no
