"""Shares searches among the workers of a Dask cluster. It needs `pip install permtable[dask]`.

To solve, each worker maps or builds tables of its own. For hard boards, run `gen` on each machine
first. `growth` and `build` need a folder that all the workers and the client share.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import GaveUp
from ._solver import Solution, Solver, _board_text

if TYPE_CHECKING:
    from distributed import Client

    from ._native import OnDisk

# A task that has begun cannot be cancelled, so each is a small share of its depth.
_SUBTREES_A_THREAD = 64
_PIECES_A_THREAD = 4
# What one worker settles in this many seconds is not worth sharing.
_SECONDS_ALONE = 1.0
# A shared folder may fail for a moment, and to run a task again does no harm.
_RETRIES = 2
_SECONDS_BETWEEN_LOOKS = 0.01

# A worker keeps the last solver, with its tables, from task to task.
_kept: dict[str, Solver] = {}


def solve(client: Client, solver: Solver, board: ArrayLike) -> Solution | None:
    """What `solver.solve(board)` gives, with each depth split among the workers.

    The work of a worker that is lost is done again by another.
    """
    text, definition = _board_text(board), solver.__getstate__()
    found = client.submit(_search, definition, text, 0, None, _SECONDS_ALONE, pure=False).result()
    while isinstance(found, int):
        found = _search_depth(client, solver, text, found)
    return None if found is None else solver._solution(text, found)


def distances(client: Client, solver: Solver, boards: ArrayLike) -> NDArray[np.int32]:
    """What `solver.distances(boards)` gives, in pieces on the workers."""
    pieces = np.array_split(np.asarray(boards), _PIECES_A_THREAD * _threads(client))
    futures = [client.submit(_distances, solver.__getstate__(), piece) for piece in pieces]
    return np.concatenate([future.result() for future in futures])


def growth(
    client: Client,
    solver: Solver,
    *,
    work: str | PathLike[str],
    max_depth: int | None = None,
    max_time: float | None = None,
) -> list[int]:
    """What `solver.growth(work=work)` gives, with each level's shards split among the workers.

    The work of a worker that is lost is done again by another. If the client is lost, the same
    call goes on.
    """
    return solver._engine.growth((max_time, max_depth), _on_cluster(client, solver, work))


def build(client: Client, solver: Solver, *, work: str | PathLike[str]) -> Path:
    """What `solver.build(work=work)` does, in the same way. The client writes the table."""
    return solver._build(None, False, _on_cluster(client, solver, work))


def _on_cluster(client: Any, solver: Solver, work: str | PathLike[str]) -> OnDisk:
    folder, definition = Path(work).absolute(), solver.__getstate__()

    def reports(tasks: list[str]) -> Iterator[str | None]:
        futures = [
            client.submit(_run_task, definition, folder, task, retries=_RETRIES, pure=False)
            for task in tasks
        ]
        try:
            for future in futures:
                while not future.done():
                    time.sleep(_SECONDS_BETWEEN_LOOKS)
                    # The search gets a turn, to see whether it has been told to stop.
                    yield None
                yield future.result()
        finally:
            client.cancel(futures)

    return folder, None, (_threads(client), reports)


def _threads(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _search_depth(client: Any, solver: Solver, board: str, length: int) -> list[str] | int:
    """The first solution of this length, or else the next length that is worth trying."""
    subtrees = solver._engine.subtrees(board, length, _SUBTREES_A_THREAD * _threads(client))
    definition, futures = solver.__getstate__(), []
    bounds: list[int] = []
    try:
        for order, (way, start) in enumerate(subtrees):
            left = length - len(way)
            task = (_search, definition, start, left, left, None)
            futures.append(client.submit(*task, priority=-order, pure=False))
        # The first subtree that has a solution wins, whichever is finished first.
        for (way, _), future in zip(subtrees, futures, strict=True):
            found = future.result()
            if isinstance(found, list):
                return [*way, *found]
            if found is not None:
                bounds.append(len(way) + found)
        return min(bounds)
    finally:
        client.cancel(futures)


def _solver(definition: tuple[Any, ...]) -> Solver:
    key = repr(definition)
    solver = _kept.get(key)
    if solver is None:
        solver = Solver.__new__(Solver)
        solver.__setstate__(definition)
        _kept.clear()
        _kept[key] = solver
    return solver


def _search(
    definition: tuple[Any, ...], board: str, least: int, most: int | None, seconds: float | None
) -> list[str] | int | None:
    """A solution; or the bound that was proved; or None if there is no solution."""
    try:
        # The rounds before this one have proved the bound, so no subtree need test it again.
        found = _solver(definition)._engine.solve(board, (seconds, most), (least, True), False)
    except GaveUp as stopped:
        return stopped.at_least
    return None if found is None else found[0]


def _distances(definition: tuple[Any, ...], boards: NDArray[Any]) -> NDArray[np.int32]:
    return _solver(definition).distances(boards)


def _run_task(definition: tuple[Any, ...], folder: Path, task: str) -> str:
    return _solver(definition)._engine.run_task(folder, task)
