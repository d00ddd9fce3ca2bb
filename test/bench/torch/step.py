"""Times a training step on two ranks of this host with gompi.torch, Horovod, and DDP on Gloo, in turn.

All three use this interpreter and its PyTorch, with one thread a rank.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

LAUNCHERS = {"gompi": "gompirun", "horovod": "mpiexec", "ddp": "mpiexec"}


def time_steps(library: str, meeting_file: str) -> None:
    import torch
    from torch import nn

    def dense(*sizes: int) -> nn.Module:
        return nn.Sequential(*(m for a, b in zip(sizes, sizes[1:]) for m in (nn.Linear(a, b), nn.Tanh())))

    convolutional = nn.Sequential(
        nn.Unflatten(1, (1, 28, 28)),
        *(m for a, b in ((1, 16), (16, 32)) for m in (nn.Conv2d(a, b, 3, padding=1), nn.MaxPool2d(2), nn.ReLU())),
        nn.Flatten(),
        dense(1568, 64, 10),
    )
    models = {
        "convolutional, 0.1 M parameters": (convolutional, 40),
        "100 small tensors, 0.2 M": (dense(784, *[64] * 49, 10), 40),
        "dense, 10 M": (dense(784, 2048, 2048, 2048, 10), 8),
    }
    rank = int(os.environ["PMI_RANK"])
    if library == "ddp":
        torch.distributed.init_process_group("gloo", f"file://{meeting_file}", rank=rank, world_size=2)
    else:
        hvd = importlib.import_module(library + ".torch")
        hvd.init()
    images, labels, medians = torch.randn(32, 784), torch.randint(10, (32,)), {}
    for name, (model, steps) in models.items():
        optimizer = torch.optim.SGD(model.parameters(), 0.001, momentum=0.9)
        if library == "ddp":
            model = nn.parallel.DistributedDataParallel(model)
        else:
            optimizer = hvd.DistributedOptimizer(optimizer, model.named_parameters(prefix=name))
        seconds = []
        for _ in range(4 + steps):
            start = time.perf_counter()
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(images), labels).backward()
            optimizer.step()
            seconds.append(time.perf_counter() - start)
        medians[name] = 1000 * statistics.median(seconds[4:])
    if rank == 0:
        print(json.dumps(medians), flush=True)


def launch(library: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [LAUNCHERS[library], "-n", "2", sys.executable, __file__, "--rank-of", library, folder + "/meeting"]
        env = os.environ | {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
        return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rank-of", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.rank_of:
        time_steps(*args.rank_of)
        return
    rounds = [{library: launch(library) for library in LAUNCHERS} for _ in range(args.rounds)]
    print(f"{'ms a step':32}", *(f"{library:>8}" for library in LAUNCHERS), " gompi / the better")
    for model in rounds[0]["gompi"]:
        times = (statistics.median(r[library][model] for r in rounds) for library in LAUNCHERS)
        ratio = statistics.median(r["gompi"][model] / min(r["horovod"][model], r["ddp"][model]) for r in rounds)
        print(f"{model:32}", *(f"{t:8.1f}" for t in times), f"{ratio:8.2f}")


if __name__ == "__main__":
    main()
