"""Two one-thread Dask workers beside two threads, with the task times and the bytes moved.

usage: python bench/cluster.py [CORPUS]
"""

import logging
import sys

from common import best_time, plain, print_table
from distributed import Client, LocalCluster, get_task_stream

import senta


def received(dask_worker):
    return sum(transfer["total"] for transfer in dask_worker.transfer_incoming_log)


def rows(client, path):
    corpus = senta.read(path)
    for title, source, method, min_count in (
        ("file", path, "context", None),
        ("file", path, "senta", None),
        ("corpus", corpus, "senta", None),
        ("corpus", corpus, "senta", 2),
    ):

        def extract(source=source, method=method, min_count=min_count, **options):
            return senta.extract(source, method=method, min_count=min_count, threads=2, **options)

        local, remote = best_time(extract, 5), best_time(lambda: extract(client=client), 5)
        client.run(lambda dask_worker: dask_worker.transfer_incoming_log.clear())
        with get_task_stream(client) as stream:
            used = extract(client=client).min_count
        moved = sum(client.run(received).values())
        steps = (step for task in stream.data for step in task["startstops"])
        busy = sum(step["stop"] - step["start"] for step in steps if step["action"] == "compute")
        ratio = f"{remote / local:.2f}"
        yield (
            title,
            method,
            used,
            local,
            remote,
            ratio,
            len(stream.data),
            busy,
            f"{moved / len(corpus):.0f}",
        )


if __name__ == "__main__":
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.ERROR,
    )
    header = [
        "From",
        "Method",
        "min_count",
        "Threads, s",
        "Dask, s",
        "Ratio",
        "Tasks",
        "Task time, s",
    ]
    with cluster, Client(cluster) as client:
        path = sys.argv[1] if sys.argv[1:] else plain("en_11m.tok.txt")
        print_table([*header, "Bytes a token between workers"], rows(client, path))
