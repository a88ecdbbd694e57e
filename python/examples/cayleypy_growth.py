"""Checks the growth of a CayleyPy graph: `pip install cayleypy`, and then run this."""

from collections.abc import Sequence

import permtable


def growth(generators: Sequence[Sequence[int]], central_state: Sequence[int]) -> list[int]:
    """Both libraries take a move `p` to mean `state[p]`, so its generators serve as they are."""
    return permtable.Solver.from_permutations(generators, goal=list(central_state)).growth()


if __name__ == "__main__":
    from cayleypy import CayleyGraph, PermutationGroups  # type: ignore[import-not-found]

    graph = PermutationGroups.lrx(9)
    ours = growth(graph.generators_permutations, graph.central_state)
    assert ours == CayleyGraph(graph).bfs().layer_sizes
    print(ours)
