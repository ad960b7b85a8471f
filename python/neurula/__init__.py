"""Genomes that grow neural networks.

>>> run = neurula.evolve("xor")
>>> neurula.score([run.genome], seeds=100).passed.mean()
1.0
>>> organism = neurula.Organism(run.genome)
>>> outputs = organism.step([0, 1])
"""

# This comes first, so that `_core` uses the SQLite that Python has. Two copies of SQLite in one process would
# not see each other's locks on a run store.
import sqlite3  # noqa: F401

from . import _core
from ._core import Error
from .arrays import ArrayFunction
from .ask_and_tell import Search
from .data import Data
from .environments import Environment
from .fitness import LivedOrganism
from .genomes import STANDARD_LIBRARY, Diagnostic, Genome, GenomeError, Genomes, check, format, load, parse
from .organisms import Organism
from .runs import Champion, Elite, Holdout, Run
from .scoring import Scores, score
from .searches import Progress, evolve, replicate
from .tasks import Schedule, Table
from .worlds import World

__version__: str = _core.version
__all__ = [
    "STANDARD_LIBRARY",
    "ArrayFunction",
    "Champion",
    "Data",
    "Diagnostic",
    "Elite",
    "Environment",
    "Error",
    "Genome",
    "GenomeError",
    "Genomes",
    "Holdout",
    "LivedOrganism",
    "Organism",
    "Progress",
    "Run",
    "Schedule",
    "Scores",
    "Search",
    "Table",
    "World",
    "check",
    "evolve",
    "format",
    "load",
    "parse",
    "replicate",
    "score",
]
