from os import PathLike
from pathlib import Path

Source = str | tuple[str, str] | tuple[str, list[tuple[str, list[int]]]]
Bounds = tuple[float | None, int | None]

class GaveUp(Exception):
    at_least: int
    best: list[str] | None

class TableError(Exception): ...

class Engine:
    def __init__(
        self,
        source: Source,
        goal: str | None,
        metric: str | None,
        moves: str | None,
        notation: str | None,
        folder: str | PathLike[str] | None,
    ) -> None: ...
    def describe(self) -> tuple[str, str, list[str], bool]: ...
    def solvable_boards(self) -> str | None: ...
    def solve(
        self, board: str, bounds: Bounds, min_depth: int, is_quick: bool
    ) -> tuple[list[str], int] | None: ...
    def subtrees(self, board: str, length: int, wanted: int) -> list[tuple[list[str], str]]: ...
    def distances(self, boards: bytes | list[str], bounds: Bounds) -> bytearray: ...
    def apply(self, board: str | None, moves: str) -> str: ...
    def check(
        self, board: str, moves: str, bounds: Bounds
    ) -> tuple[str, str, str, int, int | None, int | None]: ...
    def random_boards(
        self,
        count: int,
        seed: int,
        depths: tuple[int, int] | None,
        are_distinct: bool,
        as_numbers: bool,
    ) -> bytes: ...
    def depths(self) -> list[int]: ...
    def build(self, size: int | None) -> Path: ...
    def picture(self, board: str, moves: str) -> str: ...
