"""Turns Python's values into the text and bytes that the library reads, and back."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence, Set
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Engine

if TYPE_CHECKING:
    from ._native import OnDisk, Source

Moves = str | Iterable[str | int]
Folder = str | PathLike[str] | None
Boards = NDArray[np.uint8] | NDArray[np.uint16] | NDArray[np.str_]


class Grade(NamedTuple):
    """What an attempt is worth.

    `status` is "optimal", "too long", "wrong", "unsolvable" or "gave up", and `detail` says the
    same in a sentence. `end` is the board that the moves lead to.
    """

    status: str
    detail: str
    end: str
    length: int
    optimum: int | None
    excess: int | None


class Solution(list[str]):
    """The names of a solution's moves. A notebook shows it as a picture.

    It is a list in all else, so a slice or a sum of it is a plain list. No solution is shorter
    than `at_least`, and `optimal` says whether this one is that short.
    """

    at_least: int
    optimal: bool

    # A definition and a board are plain values, so no copy needs a solver or its tables.
    _start: tuple[tuple[Any, ...], str] | None = None

    def _repr_svg_(self) -> str | None:
        if self._start is None:
            return None
        definition, board = self._start
        try:
            return Engine(*definition).picture(board, _moves_text(self))
        except ValueError:
            # The list has been changed, and is no longer moves from that board.
            return None


class Solver:
    """Shortest solutions of one puzzle.

    `puzzle` is a built-in name, such as "slide-4x4", or the path of a puzzle file.
    `goal`, `metric` ("step" or "multi"), `moves`, `notation` ("blank" or "tile") and `dir` are the
    programs' options of those names. Tables are shared with the programs, and are opened or built
    when first needed.

    A board is text in any form that `lookup` reads, a list, a list of rows, or an array. A solver
    can be shared between threads. It pickles as its definition, and finds its tables again.
    """

    def __init__(
        self,
        puzzle: str | PathLike[str] = "shift-2x5",
        *,
        goal: ArrayLike | None = None,
        metric: str | None = None,
        moves: Moves | None = None,
        notation: str | None = None,
        dir: Folder = None,
    ) -> None:
        self._define(_source(puzzle), goal, metric, moves, notation, dir)

    @classmethod
    def from_permutations(
        cls,
        permutations: Mapping[str, Iterable[int]] | Iterable[Iterable[int]],
        *,
        name: str = "custom",
        goal: ArrayLike | None = None,
        metric: str | None = None,
        dir: Folder = None,
    ) -> Solver:
        """A puzzle whose move `p` takes a board `b` to `b[p]`. Its goal is 0, 1, 2 and so on.

        Moves in a list are named by their places in it. They go one way: list an inverse if it is
        allowed.
        """
        is_named = isinstance(permutations, Mapping)
        named = permutations.items() if is_named else enumerate(_values(permutations))  # type: ignore[union-attr]
        moves = [(str(move), [int(cell) for cell in cells]) for move, cells in named]
        if any(cell < 0 for _, cells in moves for cell in cells):
            raise ValueError("cells are numbered from 0")
        solver = cls.__new__(cls)
        solver._define((name, moves), goal, metric, None, None, dir)
        return solver

    def _define(
        self,
        source: Source,
        goal: ArrayLike | None,
        metric: str | None,
        moves: Moves | None,
        notation: str | None,
        folder: Folder,
    ) -> None:
        goal_text = None if goal is None else _board_text(goal)
        moves_text = None if moves is None else _moves_text(moves)
        self._definition = (source, goal_text, metric, moves_text, notation, folder)
        self._engine = Engine(*self._definition)
        self.name, self.goal, self.cells, self._number_bytes, self.moves = self._engine.describe()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._definition

    def __setstate__(self, definition: tuple[Any, ...]) -> None:
        self._define(*definition)

    def __repr__(self) -> str:
        return f"<permtable.Solver of {self.name}, to {self.goal}>"

    @property
    def boards(self) -> int | None:
        """The number of solvable boards, or None where that cannot be told without a table."""
        count = self._engine.solvable_boards()
        return None if count is None else int(count)

    def solve(
        self,
        board: ArrayLike,
        *,
        quick: bool = False,
        max_time: float | None = None,
        max_depth: int | None = None,
        min_depth: int = 0,
    ) -> Solution | None:
        """A shortest solution, or None if there is none. Raises GaveUp at a bound.

        With `quick` it is the best solution that is found in a second, or in `max_time`; or the
        first of at most `max_depth` moves. Without, `min_depth` goes on from a bound that an
        earlier search has proved; it is set aside if a shorter solution is soon found.
        """
        text = _board_text(board)
        found = self._engine.solve(text, (max_time, max_depth), (min_depth, False), quick)
        return None if found is None else self._solution(text, *found)

    def shorten(self, board: ArrayLike, moves: Moves, *, max_time: float | None = None) -> Solution:
        """A solution that is no longer than `moves`, which must solve the board.

        It is the best that is found in a second, or in `max_time`.
        """
        text = _board_text(board)
        return self._solution(text, *self._engine.shorten(text, _moves_text(moves), max_time))

    def _solution(self, board: str, moves: list[str], at_least: int | None = None) -> Solution:
        solution = Solution(moves)
        solution.at_least = len(moves) if at_least is None else at_least
        solution.optimal = solution.at_least == len(moves)
        solution._start = (self._definition, board)
        return solution

    def distances(
        self, boards: ArrayLike, *, max_time: float | None = None, max_depth: int | None = None
    ) -> NDArray[np.int32]:
        """The length of each board's shortest solution, on all cores.

        `boards` has a board a row, in the puzzle's own numbers, or is a list of texts. -1 marks a
        board with no solution, and -2 one whose search reached a bound.
        """
        lengths = self._engine.distances(self._given(boards), (max_time, max_depth))
        return np.frombuffer(lengths, np.int32)

    def lower_bounds(self, boards: ArrayLike) -> NDArray[np.int32]:
        """What the tables say of each board, with no search. -1 marks one with no solution.

        With the complete table these are the distances. `build` makes stronger pattern tables.
        """
        return np.frombuffer(self._engine.lower_bounds(self._given(boards)), np.int32)

    def neighbours(self, boards: ArrayLike) -> Boards:
        """For each board, the board after each of `moves`. An illegal move changes nothing."""
        return self._array(self._engine.neighbours(self._given(boards)), -1, len(self.moves))

    def random_walks(self, count: int, length: int, *, seed: int | None = None) -> Boards:
        """For each walk, the goal and the board after each of its moves, which do not cancel."""
        if count < 0 or not 0 <= length <= 1_000_000:
            raise ValueError("the count must not be negative, nor the length over a million")
        seed = random.getrandbits(64) if seed is None else seed
        return self._array(self._engine.random_walks(count, length, seed), count, length + 1)

    def growth(
        self,
        *,
        max_depth: int | None = None,
        max_time: float | None = None,
        work: Folder = None,
        memory: int | None = None,
    ) -> list[int]:
        """The number of boards at each distance, as far as the bounds allow. It needs no table.

        With `work` the search is kept in that folder, and holds at most `memory` bytes at once.
        After any stop, the same call goes on.
        """
        return self._engine.growth((max_time, max_depth), _on_disk(work, memory))

    def _given(self, boards: ArrayLike) -> bytes | list[str]:
        array = np.asarray(boards)
        if array.ndim == 0:
            raise ValueError("give a list of boards; for one board, use solve")
        if array.dtype.kind not in "iu" or array.ndim == 1:
            return [_board_text(board) for board in array]
        if np.prod(array.shape[1:]) != self.cells:
            raise ValueError(f"each board of {self.name} must have {self.cells} tiles")
        dtype = self._dtype()
        most = np.iinfo(dtype).max
        if array.size and array.dtype != dtype and not 0 <= array.min() <= array.max() <= most:
            raise ValueError(f"some numbers are not tiles of {self.name}")
        return array.astype(dtype, copy=False).tobytes()

    def _dtype(self) -> np.dtype[Any]:
        return np.dtype("<u2" if self._number_bytes == 2 else "u1")

    def _array(self, boards: bytes, *shape: int) -> Boards:
        if self._number_bytes:
            return np.frombuffer(bytearray(boards), self._dtype()).reshape(*shape, self.cells)
        return np.array(boards.decode().splitlines(), np.str_).reshape(shape)

    def apply(self, board: ArrayLike, moves: Moves) -> str:
        """The board that some moves lead to."""
        return self._engine.apply(_board_text(board), _moves_text(moves))

    def scramble(self, moves: Moves) -> str:
        """The goal after these moves, which may have groups and commutators: "[R, U]2 F"."""
        return self._engine.apply(None, _moves_text(moves))

    def check(
        self,
        board: ArrayLike,
        moves: Moves,
        *,
        max_time: float | None = None,
        max_depth: int | None = None,
    ) -> Grade:
        """Whether some moves solve a board, and by how many they miss the optimum."""
        bounds = (max_time, max_depth)
        return Grade(*self._engine.check(_board_text(board), _moves_text(moves), bounds))

    def random_boards(
        self,
        count: int,
        *,
        depth: int | tuple[int, int] | None = None,
        distinct: bool = False,
        seed: int | None = None,
    ) -> Boards:
        """Uniformly random solvable boards: rows of numbers, or texts for named or twisted tiles.

        `depth` is a length of solution, or the least and the greatest, which take turns. It needs
        the complete table.
        """
        depths = depth if depth is None or isinstance(depth, Sequence) else (depth, depth)
        if count < 0 or (depths and not 0 <= depths[0] <= depths[1]):
            raise ValueError("the count and the depths must not be negative, or out of order")
        seed = random.getrandbits(64) if seed is None else seed
        return self._array(self._engine.random_boards(count, seed, depths, distinct), count)

    def depths(self) -> list[int]:
        """The number of boards at each distance from the goal. It needs the complete table."""
        return self._engine.depths()

    def build(
        self,
        *,
        size: int | None = None,
        quick: bool = False,
        work: Folder = None,
        memory: int | None = None,
    ) -> Path:
        """Builds and saves tables as `gen` does, uses them from now on, and gives their file.

        That is the complete table if it fits. Otherwise, or if `size` is given, it is pattern
        tables of at most that many bytes. With `quick`, it is the tables of quick solutions.
        With `work` it is the complete table, and `work` and `memory` are as for `growth`.
        """
        return self._build(size, quick, _on_disk(work, memory))

    def _build(self, size: int | None, quick: bool, on_disk: OnDisk | None) -> Path:
        path = self._engine.build(size, quick, on_disk)
        self._engine = Engine(*self._definition)
        return path


def _on_disk(work: Folder, memory: int | None) -> OnDisk | None:
    if memory is not None and (work is None or memory < 0):
        raise ValueError("memory is a number of bytes, for a search that has a folder as work=")
    return None if work is None else (work, memory, None)


def _source(puzzle: str | PathLike[str]) -> Source:
    """A file is read now, so that a worker on another machine does not need it."""
    is_a_file = Path(str(puzzle).split("#")[0]).suffix or Path(puzzle).suffix
    return (str(puzzle), Engine.read_file(puzzle)) if is_a_file else str(puzzle)


def _values(values: Any) -> Any:
    """An array's or a table's values as lists. A DataFrame would iterate over its labels."""
    if isinstance(values, Mapping | Set | bytes):
        raise ValueError(f"give a list, an array or text, not a {type(values).__name__}")
    return np.asarray(values).tolist() if hasattr(values, "__array__") else values


def _board_text(board: Any) -> str:
    board = _values(board)
    if isinstance(board, Iterable) and not isinstance(board, str):
        return "[" + ",".join(map(_board_text, board)) + "]"
    return str(board)


def _moves_text(moves: Moves) -> str:
    moves = _values(moves)
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        return " ".join(map(_moves_text, moves))  # type: ignore[arg-type]
    return str(moves)
