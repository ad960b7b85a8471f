"""Solves XOR with a loop of one's own: the search breeds, and the loop scores."""

import neurula

search = neurula.Search("xor", seed=0)
for generation in range(1000):
    genomes = search.ask(32)
    scores = neurula.score(genomes, seed=generation)
    search.tell(scores.errors[:, 0])

    # Growth is random, so a genome that has passed once is tried on other seeds.
    passers = [genomes[index] for index in scores.passed[:, 0].nonzero()[0]]
    if solvers := [each for each in passers if neurula.score(each, seed=1000, seeds=100).passed.all()]:
        print(f"{solvers[0]}\nSolved after {search.lives:,} lives.")
        break
