"""Solves permutation puzzles perfectly, from tables that can be proved right.

>>> import permtable
>>> permtable.Solver("shift-2x5").solve("1634052789")
['4', '1']
"""

from . import dask
from ._native import GaveUp, TableError
from ._solver import Grade, Solution, Solver

__all__ = ["GaveUp", "Grade", "Solution", "Solver", "TableError", "dask"]
