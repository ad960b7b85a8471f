"""Maps the networks for XOR by their size, and then finds the fewest genes for each error."""

import neurula

run = neurula.evolve(
    "xor", method="map-elites", settings={"measures": "neurons, synapses by 2"}, max_lives=4000
)
solvers = [elite for elite in run.elites if elite.passed == 1]
print(f"Of {len(run.elites)} elites, {len(solvers)} were right on all their fresh seeds.")
for elite in solvers[:3]:
    print(f"  {elite.measures['neurons']:.1f} neurons and {elite.measures['synapses']:.1f} synapses")

front = neurula.evolve("xor", method="pareto", settings={"cost": "genes"}, max_lives=4000).elites
for elite in front:
    print(f"With {elite.measures['genes']:.0f} genes the error is {elite.error:.3f}.")
