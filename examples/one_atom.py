"""Evolves XOR from genomes that may use just one of the paper's twelve atoms."""

import neurula

for atom in ("ADD", "SUB", "NAND"):
    run = neurula.evolve("xor", settings={"operations": atom}, seed=1000, max_lives=5000)
    print(f"Only {atom}: {'solved' if run.solved else 'not solved'} after {run.lives:,} lives")
print(run.genome)
