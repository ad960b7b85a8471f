"""A search from Python holds out no row that trained an ancestor."""

import neurula
import pytest
from splits import measurements, parts_of

FORMS = {
    "genome": lambda run: run.genome,
    "offspring": lambda run: [run.genome.mutate(seed=1), *run.population],
    "file": lambda run: "first/best.genome",
    "folder": lambda run: "first",
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ancestor_carries_its_split_on(form):
    search = {"max_lives": 60, "islands": 1, "threads": 1}
    first = neurula.evolve(neurula.Data(measurements(), "kind", seed=4), out="first", **search)
    grown = neurula.Data(measurements(120)[::-1], "kind")
    neurula.evolve(grown, ancestor=FORMS[form](first), seed=2, out="again", **search)
    neurula.replicate(grown, ancestor=FORMS[form](first), runs=1, out="runs", **search)

    held_out, validation, fitted = parts_of("first/best.toml")
    again = parts_of("again/best.toml")[0]
    assert again == parts_of("runs/seed-0/best.toml")[0]
    assert not again & (validation | fitted)
    assert (len(again), len(again & held_out) > 15) == (30, True)
