#!/bin/sh
# Asks whether one population solves XOR in fewer lives than eight islands do. It writes into the current folder.
set -e

neurula evolve xor --runs 20 --max-lives 1000 --islands 1 --out one-island
neurula evolve xor --runs 20 --max-lives 1000 --islands 8 --out eight-islands
neurula compare one-island eight-islands
