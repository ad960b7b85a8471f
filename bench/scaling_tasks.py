"""Times data sets, control, segments and searches on inputs of three sizes. Run it with `./dev python`."""

import random
import subprocess

from sizes import Job, command, prepare, print_table, python, write
from workloads import ROOT

LIBRARY = ROOT / "stdlib-genomes"
COLUMNS = 12
PREDICTOR = """#include <stdio.h>
#include <stdlib.h>
#include "model.c"
int main(int argc, char** argv) {
  long sum = 0;
  for (long row = atol(argv[1]); row > 0; --row) {
    double values[MODEL_COLUMNS];
    for (int column = 0; column < MODEL_COLUMNS; ++column) values[column] = row * (column + 3) % 101 - 50;
    sum += model_predict(values);
  }
  printf("%ld\\n", sum);
}
"""
CORRIDOR = """class Corridor:
    def reset(self, seed=None):
        self.place = 0.5
        return [self.place], {}
    def step(self, action):
        self.place += 0.01 if action[0] < 0.5 else -0.01
        return [self.place % 1], 1.0, False, False, {}
"""

rng = random.Random(78)


def measurements(name: str, rows: int, columns: int = COLUMNS) -> str:
    """A table of numbers, with one of three classes that depends on the first two and on chance."""
    lines = [",".join([*(f"x{column}" for column in range(columns)), "kind"])]
    for _ in range(rows):
        values = [rng.gauss(0, 20) for _ in range(columns)]
        leaning = values[0] + abs(values[1]) + rng.gauss(0, 5)
        kind = "low" if leaning < 5 else "middle" if leaning < 25 else "high"
        lines.append(",".join([*(f"{value:.3f}" for value in values), kind]))
    return write(name, "\n".join(lines) + "\n")


def learning(rows: int, columns: int = COLUMNS) -> list[str]:
    table = measurements("known.csv", rows, columns)
    return ["--data", table, "--target", "kind", "--out", "run", "--max-lives", "1000"]


def champion() -> str:
    prepare("evolve", *learning(1000))
    return "run/best.genome"


def prediction(rows: int) -> list[str]:
    return [champion(), measurements("new.csv", rows)]


def prediction_in_python(rows: int) -> list[str]:
    return python(f"""import numpy
rows = numpy.random.default_rng(0).normal(0, 20, ({rows}, {COLUMNS}))
neurula.load({champion()!r}).predict(rows)""")


def prediction_in_c(rows: int) -> list[str]:
    prepare("build", champion(), "--emit", "c", "-o", "model.c")
    subprocess.run(["cc", "-O2", "-ffp-contract=off", write("main.c", PREDICTOR), "-o", "main"], check=True)
    return ["./main", str(rows)]


def learning_in_python(rows: int) -> list[str]:
    return python(f"""import numpy
rows = numpy.random.default_rng(0).normal(0, 20, ({rows}, {COLUMNS}))
neurula.evolve(neurula.Data(rows, rows[:, 0] + abs(rows[:, 1])), max_lives=1000)""")


def episodes(count: int) -> list[str]:
    world = write("poles.toml", f'task = {{ name = "cart-pole", episodes = {count} }}')
    return [str(LIBRARY / "evolved/cart-pole.genome"), "--world", world]


def balancing(seeds: int) -> list[str]:
    world = write(
        "poles.toml", f"task.name = 'double-pole'\n[[expect]]\nthat = 'fitness == 1'\nseeds = {seeds}"
    )
    return [str(LIBRARY / "evolved/double-pole.genome"), "--world", world]


def environment(steps: int) -> list[str]:
    return python(f"""{CORRIDOR}
task = neurula.Environment(Corridor(), actuators=1, max_steps=1000)
neurula.score(neurula.parse("NOC -> GDR[spt0] GRA[apt0]\\nADD[eNT] -> EXT"), task, seeds={steps // 1000})""")


def adder(segments: int) -> list[str]:
    return [str(LIBRARY / "segments/adder.genome"), "--task", "adder-n", "--segments", str(segments)]


def experiment(runs: int, out: str = "runs") -> list[str]:
    return ["latch", "--runs", str(runs), "--out", out]


def experiments(runs: int) -> list[str]:
    prepare("evolve", *experiment(runs, "first"))
    prepare("evolve", *experiment(runs, "second"), "--seed", "5000")
    return ["first", "second"]


def elites(lives: int) -> list[str]:
    return ["half-adder", "--method", "map-elites", "--out", "run", "--max-lives", str(lives)]


def own_loop(lives: int) -> list[str]:
    return python(f"""search = neurula.Search("parity3")
while search.lives < {lives}:
    search.tell(neurula.score(search.ask(50), "parity3", seeds=1).errors[:, 0])""")


def own_fitness(lives: int) -> list[str]:
    return python(f"""import random
neurula.evolve("xor", fitness=lambda organism: len(organism.cells) + random.random(), max_lives={lives})""")


JOBS = [
    Job("`evolve --data`, 1,000 lives", "rows", 1000, command("evolve", learning)),
    Job("the same, on 1,000 rows", "columns", 2, command("evolve", lambda count: learning(1000, count))),
    Job("Python: `evolve(Data)`, 1,000 lives", "rows", 1000, learning_in_python),
    Job("`predict`", "rows", 10_000, command("predict", prediction)),
    Job("Python: `predict`", "rows", 10_000, prediction_in_python),
    Job("the predictor in C", "rows", 10_000, prediction_in_c),
    Job("`score` on `cart-pole`", "episodes", 2000, command("score", episodes)),
    Job("`test` on `double-pole`", "seeds", 20, command("test", balancing)),
    Job("Python: `score` in an environment", "steps", 10_000, environment),
    Job("`score` on `adder-n`", "segments", 8, command("score", adder)),
    Job("`run --report` on `adder-n`", "segments", 8, command("run", adder, "--report", "a.html")),
    Job("`evolve --runs` on `latch`", "runs", 2, command("evolve", experiment)),
    Job("`compare`", "runs in each", 2, command("compare", experiments, "--report", "a.html")),
    Job("`evolve --method map-elites`", "lives", 2000, command("evolve", elites)),
    Job("Python: `ask`, `score`, `tell`", "lives", 1000, own_loop),
    Job("Python: `evolve(fitness=)`", "lives", 200, own_fitness),
]

if __name__ == "__main__":
    print_table(JOBS, __doc__)
