"""Times the language server from an edit to its diagnostics, and watches its memory."""

import random
import statistics
import sys
import time
from pathlib import Path

from lsp_client import Client
from workloads import ROOT, random_genes, small_genome

URI = "file:///bench.genome"


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def edit_repeatedly(neurula: str, genes: int, edits: int) -> str:
    """Types a letter into a random gene and deletes it again, so that every other version has an error."""
    rng = random.Random(0)
    text = small_genome(rng)
    text += random_genes(rng, genes - text.count("C:"))
    client = Client(neurula)
    client.initialize()
    warnings = len(client.open(URI, text)["diagnostics"])
    times, memory, line = [], [], 0
    for version in range(edits):
        typing = version % 2 == 0
        line = rng.randrange(2 * genes) if typing else line
        span = {
            "start": {"line": line, "character": 3},
            "end": {"line": line, "character": 3 if typing else 4},
        }
        start = time.perf_counter()
        client.change(URI, version + 2, {"range": span, "text": "X" if typing else ""})
        times.append(1000 * (time.perf_counter() - start))
        if version in (edits // 10, edits - 1):
            memory.append(resident_megabytes(client.process.pid))
    client.close()
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    held = ", ".join(f"{size:.1f} MB" for size in memory)
    return f"| {genes:,} | {warnings:,} | {edits:,} | {median:.1f} ms | {slow:.1f} ms | {held} |"


def main() -> None:
    neurula = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/bin/neurula")
    print(
        "| Genes | Warnings | Edits | Median | 95th percentile | Memory after a tenth, and at the end |\n"
        + "|---" * 6
        + "|"
    )
    for genes, edits in ((100, 100_000), (10_000, 100)):
        print(edit_repeatedly(neurula, genes, edits), flush=True)


if __name__ == "__main__":
    main()
