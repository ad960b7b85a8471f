"""Times two one-thread workers against two local threads, and works out how many cores a search can feed."""

import json
import random
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from workloads import ROOT, unsolvable

NEURULA = str(ROOT / "build/bin/neurula")
ROUNDS = 2


@contextmanager
def background(*command: str) -> Iterator[None]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


def seconds_of(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([NEURULA, "evolve", *arguments, "--out", folder], capture_output=True, check=False)
        return float(json.loads(Path(folder, "summary.json").read_text())["seconds"])


def compare(url: str, folder: Path) -> None:
    noise = folder / "noise.csv"
    noise.write_text(unsolvable(random.Random(0)))
    searches = {
        "a task with no solution, 500,000 lives": ["--schedule", str(noise), "--max-lives", "500000"],
        "the same, 50,000 lives": ["--schedule", str(noise), "--max-lives", "50000"],
    }
    print("| Search | Two threads | Two workers, as a share of that speed |\n|---|---|---|")
    with ExitStack() as workers:
        for _ in range(2):
            workers.enter_context(background(NEURULA, "worker", "--queue", url, "--threads", "1"))
        for name, task in searches.items():
            turns = [
                (seconds_of(*task, "--threads", "2"), seconds_of(*task, "--queue", url))
                for _ in range(ROUNDS)
            ]
            local, remote = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
            print(f"| {name} | {local:.1f} s | {local / remote:.0%} |", flush=True)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"redis://127.0.0.1:{port}"
    with background("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""):
        with tempfile.TemporaryDirectory() as folder:
            compare(url, Path(folder))
        print(
            "\n| Task | Lives in an epoch | Worker | State | Coordinator | Redis | Cores |\n"
            + "|---" * 7
            + "|",
            flush=True,
        )
        for task in (["parity3"], ["parity3", "longest_epoch=16384"], ["cart-pole"], ["what-where"]):
            subprocess.run([ROOT / "build/bin/queue_cost", url, *task], check=True)


if __name__ == "__main__":
    main()
