"""Many small shaders through a local Dask cluster: files per core-hour, and the share that cannot be spread.

    python -m benchmarks.cluster CORPUS [--files 100000] [--workers 2]

The files are links to the corpus's SPIR-V modules of under 4 KB, over and over; each is read and evaluated anew. Times
are CPU time. The driver is the `analyze` process, from listing the files to printing the summary.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import psutil
from distributed import LocalCluster

from benchmarks.measure import WARPLOG, measure, warm_up
from warplog.corpus.manifest import Manifest
from warplog.corpus.status import DONE

SMALL_BYTES = 4096
FOLDER_FILES = 1000


def lay_out(corpus: Path, folder: Path, count: int) -> None:
    shaders = [path.resolve() for path in sorted(corpus.glob("spirv/*.spv")) if path.stat().st_size < SMALL_BYTES]
    for number in range(count):
        link = folder / str(number // FOLDER_FILES) / f"{number}.spv"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(shaders[number % len(shaders)])


def workers_seconds() -> float:
    """Of Dask's workers, and of the processes that they have waited for."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    warm_up()
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with tempfile.TemporaryDirectory() as scratch, LocalCluster(n_workers=options.workers, **settings) as cluster:
        shaders, run = Path(scratch, "shaders"), Path(scratch, "run")
        lay_out(options.corpus, shaders, options.files)
        workers, scheduler = workers_seconds(), time.process_time() - time.thread_time()
        driver = measure(
            [*WARPLOG, "analyze", shaders, "--out", run, "--scheduler", cluster.scheduler_address], one_core=False
        )
        workers, scheduler = workers_seconds() - workers, time.process_time() - time.thread_time() - scheduler
        manifest = Manifest.read(run)
    if (done := sum(each.status == DONE for each in manifest.files)) != options.files:
        raise SystemExit(f"only {done:,} of {options.files:,} files were done")
    whole, size = workers + scheduler + driver.cpu, sum(each.instructions or 0 for each in manifest.files) / done
    print(f"{done:,} files of {size:.0f} instructions on average, in {len(manifest.parts)} batches")
    for name, seconds in (("workers", workers), ("scheduler", scheduler), ("driver", driver.cpu)):
        print(f"  {name:<10}{seconds:8.1f} s CPU{seconds / whole:8.1%}")
    print(f"{3600 * done / whole:,.0f} files per core-hour; the driver held {driver.megabytes:.0f} MB")
    print(f"On paper, {workers / driver.cpu:.0f} cores would take as long as the driver, and more gain less than half")


if __name__ == "__main__":
    main()
