import runpy
from pathlib import Path

import numpy as np
import pytest

from permtable import Solver


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.setenv("PERMTABLE_DIR", str(tmp_path))


def test_bounds_are_true_and_worth_having():
    eight, fifteen = Solver("eight"), Solver("slide-4x4")
    boards = eight.random_boards(100, seed=1)
    assert list(eight.lower_bounds(boards)) == list(eight.distances(boards))
    assert list(eight.lower_bounds(["123456780"])) == [-1]
    boards = fifteen.random_boards(8, seed=1)
    bounds, distances = fifteen.lower_bounds(boards), fifteen.distances(boards)
    assert (bounds <= distances).all() and (2 * bounds > distances).all()


def test_neighbours_are_what_indexing_gives_even_for_stickers():
    # Each of 40 pieces has two stickers, so there are more than a puzzle may have cells.
    turn, flip = np.roll(np.arange(80), 2), np.array([3, 2, 1, 0, *range(4, 80)])
    solver = Solver.from_permutations({"turn": turn, "flip": flip})
    boards = solver.random_boards(5, seed=1)
    assert solver.moves == ["turn", "flip"] and boards.shape == (5, 80)
    assert (solver.neighbours(boards) == boards[:, [turn, flip]]).all()


def test_a_slide_that_cannot_be_made_changes_nothing():
    solver = Solver("slide-2x2")
    found = dict(zip(solver.moves, solver.neighbours([[1, 2, 3, 0]])[0].tolist(), strict=True))
    assert found == {"U": [1, 0, 3, 2], "L": [1, 2, 0, 3], "D": [1, 2, 3, 0], "R": [1, 2, 3, 0]}


def test_walks_go_from_neighbour_to_neighbour():
    for solver in [Solver("lrx-12"), Solver("cube-2x2x2")]:
        walks = solver.random_walks(4, 3, seed=1)
        assert (walks == solver.random_walks(4, 3, seed=1)).all()
        for walk in walks:
            assert solver.solve(walk[0]) == [] and len(solver.solve(walk[3])) == 3
            for near, after in zip(solver.neighbours(walk[:-1]), walk[1:], strict=True):
                assert after.tolist() in near.tolist()


def test_growth_has_its_published_figures():
    assert Solver("cube-3x3x3").growth(max_depth=4) == [1, 18, 243, 3240, 43239]
    example = runpy.run_path(Path(__file__).parents[1] / "examples/cayleypy_growth.py")
    # The pancake graph of four, from OEIS A092113.
    flips = [[1, 0, 2, 3], [2, 1, 0, 3], [3, 2, 1, 0]]
    assert example["growth"](flips, range(4)) == [1, 3, 6, 11, 3]


def test_a_theorists_file_is_read_once(tmp_path):
    path = tmp_path / "info.csv"
    path.write_text("puzzle_type,allowed_moves\na/1,\"{'r': [1, 2, 0]}\"\nb/2,\"{'s': [1, 0]}\"\n")
    solver = Solver(f"{path}#a/1")
    path.unlink()
    assert solver.solve([1, 2, 0]) == ["-r"]


def test_tiles_past_a_byte_cross_whole():
    solver = Solver("pancake-300")
    boards = solver.random_boards(3, seed=1)
    assert boards.dtype == np.uint16 and (np.sort(boards) == np.arange(1, 301)).all()
    flipped = solver.neighbours(boards)[:, solver.moves.index("300")]
    assert (flipped == boards[:, ::-1]).all()
    assert solver.distances(np.arange(300, 0, -1)[None]).tolist() == [1]
    moves = solver.solve(boards[0], quick=True)
    assert solver.apply(boards[0], moves) == solver.goal
