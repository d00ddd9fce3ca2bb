import os
import sys
import warnings

import numpy as np
from mpi4py import MPI
from mpi4py.util import dtlib, pkl5

world = MPI.COMM_WORLD
rank, size = world.rank, world.size
left, right = (rank - 1) % size, (rank + 1) % size


def objects():
    assert world.sendrecv({"from": rank}, right, source=left) == {"from": left}
    request = world.isend("x" * 200_000, right, tag=3)
    status = MPI.Status()
    assert len(world.recv(source=MPI.ANY_SOURCE, tag=3, status=status)) == 200_000 and status.source == left
    request.wait()
    assert world.bcast([rank], root=1) == [1]
    assert world.allgather(rank) == list(range(size))
    assert world.alltoall([(rank, i) for i in range(size)]) == [(i, rank) for i in range(size)]
    assert world.scatter(world.gather(str(rank))) == str(rank)
    assert world.allreduce([rank]) == list(range(size))
    assert world.scan(1) == rank + 1
    assert pkl5.Intracomm(world).bcast(np.full(100_000, rank))[-1] == 0


def arrays():
    got = np.empty(300_000)
    MPI.Request.Waitall([world.Irecv(got, left), world.Isend(np.full(300_000, float(rank)), right)])
    assert (got == left).all()
    for dtype in "bhilqBHILQfdgFDG":
        values = np.ones(5, dtype)
        world.Allreduce(MPI.IN_PLACE, values)
        assert (values == size).all(), dtype
    counts = np.arange(1, size + 1)
    ragged = np.empty(counts.sum(), "i")
    world.Iallgatherv(np.full(rank + 1, rank, "i"), (ragged, counts)).Wait()
    assert (ragged == np.repeat(np.arange(size), counts)).all()


def user_operation():
    def hypot(a, b, datatype):
        assert datatype == MPI.DOUBLE
        np.hypot(np.frombuffer(a), np.frombuffer(b), out=np.frombuffer(b))

    op = MPI.Op.Create(hypot, commute=True)
    blocking, started = np.ones(3), np.ones(3)
    world.Allreduce(MPI.IN_PLACE, blocking, op)
    world.Iallreduce(MPI.IN_PLACE, started, op).Wait()
    op.Free()
    assert np.allclose([blocking, started], size**0.5)


def communicators():
    half = world.Split(rank % 2, -rank)
    assert half.allgather(rank) == list(range(rank % 2, size, 2))[::-1]
    inter = half.Create_intercomm(0, world, max(range(1 - rank % 2, size, 2)))
    assert inter.allreduce(1) == inter.remote_size
    assert inter.Merge().size == size
    grid = world.Create_cart(MPI.Compute_dims(size, 2), periods=[True, True])
    assert grid.Get_cart_rank(grid.coords) == rank
    key = MPI.Comm.Create_keyval(copy_fn=lambda comm, key, value: value + 1)
    grid.Set_attr(key, 41)
    assert grid.Dup().Get_attr(key) == 42
    for comm in half, inter, grid:
        comm.Free()


def datatypes():
    matrix = np.arange(16.0).reshape(4, 4) + 100 * rank
    column = MPI.DOUBLE.Create_vector(4, 1, 4).Commit()
    got = np.empty(4)
    world.Sendrecv((matrix, 1, column), right, recvbuf=got, source=left)
    assert (got == np.arange(0, 16, 4) + 100 * left).all()
    assert column.decode()[1:] == ("VECTOR", {"count": 4, "blocklength": 1, "stride": 4})

    record = np.dtype([("id", "i2"), ("mass", "f8", 3)], align=True)
    struct = dtlib.from_numpy_dtype(record).Commit()
    records = np.zeros(2, record)
    records["mass"] = rank
    world.Bcast((records, struct), root=1)
    assert (records["mass"] == 1).all() and dtlib.to_numpy_dtype(struct).itemsize == record.itemsize


def windows():
    win = MPI.Win.Allocate(16, 8, comm=world)
    cells = np.frombuffer(win, "q")
    cells[:] = 0
    mine, one, ticket = np.array([rank], "q"), np.ones(1, "q"), np.empty(1, "q")
    win.Fence()
    win.Put(mine, right, 1)
    win.Fence()
    assert cells[1] == left
    win.Lock(0, MPI.LOCK_SHARED)
    win.Fetch_and_op(one, ticket, 0)
    win.Unlock(0)
    assert sorted(world.allgather(ticket[0])) == list(range(size))
    win.Free()


def errors():
    for call, error_class, text in [
        (lambda: world.Send(b"", size), MPI.ERR_RANK, "MPI_Send"),
        (lambda: MPI.File.Open(world, "absent"), MPI.ERR_NO_SUCH_FILE, "MPI_File_open"),
    ]:
        try:
            call()
        except MPI.Exception as e:
            assert e.error_class == error_class and text in e.error_string, e
        else:
            raise AssertionError(text)


def children():
    warnings.simplefilter("ignore", DeprecationWarning)  # of fork among threads
    if (child := os.fork()) == 0:
        sys.exit(7)  # runs mpi4py's exit handler
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    assert os.system("true") == 0


assert MPI.Get_library_version().startswith("gompi")
for test in objects, arrays, user_operation, communicators, datatypes, windows, errors, children:
    test()
    world.Barrier()
if rank == 0:
    print(f"passed on {size} ranks")
