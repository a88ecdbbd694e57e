import copy
import itertools
import multiprocessing
import os
import pickle
import signal
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import permtable
from permtable import Solver

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.setenv("PERMTABLE_DIR", str(tmp_path))


def test_a_board_may_be_text_a_list_or_an_array():
    solver, rows = Solver(), [[1, 6, 3, 4, 0], [5, 2, 7, 8, 9]]
    for board in ["1634052789", rows, sum(rows, []), np.array(rows), np.array(rows, float)]:
        assert solver.solve(board) == ["4", "1"]
    assert Solver("slide-2x3").solve([[1, 2, 3], [5, 4, None]]) is None
    assert Solver("eight", notation="blank").solve("283164705") == list("UULDR")


def test_distances_are_those_of_a_plain_search():
    moves = [[1, 2, 3, 4, 5, 0], [1, 0, 3, 2, 4, 5], [0, 1, 2, 3, 4, 5]]
    known, level = {}, {tuple(range(6))}
    for depth in itertools.count():
        known |= dict.fromkeys(level, depth)
        level = {tuple(np.array(b)[np.argsort(m)].tolist()) for b in level for m in moves}
        if not (level := level - known.keys()):
            break
    solver = Solver.from_permutations(moves)
    boards = np.array(list(itertools.permutations(range(6))))
    assert solver.distances(boards).tolist() == [known.get(tuple(b), -1) for b in boards.tolist()]
    assert solver.boards == len(known) == sum(solver.depths())
    assert solver.apply(range(6), [0]) == "123450"


def test_arrays_of_any_shape_and_texts_agree():
    solver = Solver("eight")
    # OEIS A089474
    assert solver.depths()[:6] == [1, 4, 8, 8, 16, 32]
    boards = solver.random_boards(10_000, depth=(3, 12), seed=1)
    expected = list(range(3, 13)) * 1000
    for form in [boards, boards.astype(int).reshape(-1, 3, 3), np.asfortranarray(boards)]:
        assert solver.distances(form).tolist() == expected
    assert solver.distances(["283164705", "123456780"]).tolist() == [5, -1]
    assert solver.distances(boards[:0]).shape == (0,)
    assert set(solver.distances(boards, max_depth=4)) == {3, 4, -2}


def test_twisty_puzzles_are_scrambled_checked_and_drawn():
    cube = Solver("cube-3x3x3")
    assert cube.boards == 43252003274489856000
    board = cube.scramble("[R, U]")
    solution = cube.solve(board)
    assert solution == ["U", "R", "U'", "R'"] and cube.apply(board, solution) == cube.goal
    assert cube.check(board, "U R U' R R R").excess == 2
    assert len(ElementTree.fromstring(solution._repr_svg_()).findall(".//{*}polygon")) >= 5 * 54
    assert all(-2 == length for length in cube.distances(cube.random_boards(2), max_depth=3))


def test_mistakes_raise_what_python_users_expect(tmp_path):
    solver = Solver()
    for mistake, cause in [
        (lambda: Solver("rubik"), "no puzzle named"),
        (lambda: Solver(metric="quarter"), "metric"),
        (lambda: solver.solve("1134052789"), "appears twice"),
        (lambda: solver.solve(solver.goal, max_time=-1), "seconds"),
        (lambda: solver.apply(solver.goal, [9]), "not a move"),
        (lambda: solver.distances([range(10), [0] * 10]), "row 1"),
        (lambda: solver.distances([range(256, 266)]), "not tiles"),
        (lambda: solver.distances(np.zeros((5, 2), int)), "10 tiles"),
        (lambda: solver.random_boards(1, depth=14), "0 to 13"),
        (lambda: Solver.from_permutations([[0, 0]]), "each of the cells"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mistake()
    with pytest.raises(FileNotFoundError):
        Solver("missing.toml")
    with pytest.raises(permtable.TableError, match="complete table"):
        Solver("slide-4x4").depths()
    with pytest.raises(permtable.GaveUp) as caught:
        solver.solve("1634052789", max_depth=1)
    assert pickle.loads(pickle.dumps(caught.value)).at_least == 2
    (tmp_path / "eight.ptab").write_bytes(b"my essay")
    with pytest.raises(permtable.TableError, match="not a permtable table"):
        Solver("eight").solve("283164705")


def test_tables_are_those_of_the_programs(tmp_path):
    released = (ROOT / "tests/fixtures/table/v1-sliding.ptab").read_bytes()
    assert Solver("slide-2x3").build().read_bytes() == released
    fifteen = Solver("slide-4x4", goal=range(16))
    assert fifteen.build(size=4_000_000).parent == tmp_path
    rows = (ROOT / "tests/fixtures/known/korf-100.tsv").read_text().splitlines()[2:12]
    boards, lengths = zip(*(row.split("\t") for row in rows), strict=True)
    assert fifteen.distances(boards).tolist() == [int(length) for length in lengths]


def test_quick_tables_are_built_and_used(tmp_path):
    cube = Solver("cube-3x3x3")
    path = cube.build(size=8_000_000, quick=True)
    assert path.name.endswith(".quick.ptab")
    assert len(cube.solve(cube.scramble("(R U2 F' L D B2)7"), quick=True, max_depth=22)) <= 22
    assert list(tmp_path.iterdir()) == [path]


def test_a_data_frame_is_its_rows_and_never_its_labels():
    solver, frame = Solver(), pd.DataFrame([[1, 6, 3, 4, 0, 5, 2, 7, 8, 9]])
    assert solver.solve(frame) == ["4", "1"]
    assert solver.distances(frame).tolist() == [2]
    assert solver.check(frame, pd.DataFrame([[4, 1]])).status == "optimal"
    with pytest.raises(ValueError, match="not a dict"):
        solver.solve(dict.fromkeys(range(10)))


def test_a_solution_copies_slices_and_pickles_as_a_list_does():
    solution = Solver().solve("1634052789")
    pickled = pickle.loads(pickle.dumps(solution))
    for other in [copy.copy(solution), copy.deepcopy(solution), type(solution)(solution), pickled]:
        other.append("3")
        assert other == ["4", "1", "3"] and solution == ["4", "1"]
    assert solution[::-1] == ["1", "4"] and solution + solution == ["4", "1"] * 2
    solution[0] = "no move"
    assert solution._repr_svg_() is None


def test_a_solver_pickles_without_its_file(tmp_path):
    path = tmp_path / "rings.toml"
    path.write_bytes((ROOT / "data/rings.toml").read_bytes())
    solver = Solver(path)
    solution, pickled = solver.solve("412/753/896"), pickle.dumps(solver)
    path.unlink()
    assert len(pickled) < 1000 and pickle.loads(pickled).solve("412/753/896") == solution
    assert pickle.loads(pickle.dumps(solution))._repr_svg_() == solution._repr_svg_()


@pytest.mark.skipif(os.name != "posix", reason="it sends itself a signal")
def test_a_search_releases_the_gil_and_stops_on_ctrl_c():
    cube = Solver("cube-3x3x3")
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the GIL is free.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        cube.solve(cube.random_boards(1, seed=1)[0], max_time=120)
    assert time.monotonic() - started < 60 and cube.solve(cube.scramble("R")) == ["R'"]


def test_a_quick_solution_solves_and_has_its_bound():
    cube = Solver("cube-3x3x3")
    board = cube.random_boards(1, seed=1)[0]
    found = cube.solve(board, quick=True, max_depth=21)
    assert cube.apply(board, found) == cube.goal
    assert 5 < found.at_least < len(found) <= 21 and not found.optimal
    assert cube.solve(cube.scramble("R U"), quick=True).optimal
    with pytest.raises(permtable.GaveUp) as stopped:
        cube.solve(board, quick=True, max_depth=15, max_time=0.1)
    assert cube.apply(board, stopped.value.best) == cube.goal


def growth_and_lengths(name):
    solver = Solver(name)
    scrambles = [solver.scramble(moves) for moves in ("R U", "R U F")]
    return list(solver.growth(max_depth=4)), list(solver.distances(scrambles))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_works_without_its_parents_threads():
    expected = ([1, 18, 243, 3240, 43239], [2, 3])  # OEIS A080601
    assert growth_and_lengths("cube-3x3x3") == expected
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(growth_and_lengths, ["cube-3x3x3"]).get(timeout=60) == expected


def test_a_shortened_solution_solves_the_board_and_is_no_longer():
    assert Solver().shorten("1634052789", [3, 4, 3, 1]) == ["4", "1"]
    solver = Solver("lrx-70")
    board = solver.scramble("L X L X R R R X")
    short = solver.shorten(board, "X X X L L L X R X L R R", max_time=0.2)
    assert solver.apply(board, short) == solver.goal
    assert short.at_least <= len(short) <= 8
    with pytest.raises(ValueError, match="not the goal"):
        solver.shorten(board, "X")


def test_a_search_in_a_folder_gives_what_one_in_memory_does(tmp_path):
    in_memory, on_disk = Solver(dir=tmp_path / "memory"), Solver(dir=tmp_path / "disk")
    work = tmp_path / "work"
    assert on_disk.growth(work=work, memory=2_000_000) == in_memory.growth()
    assert on_disk.build(work=work).read_bytes() == in_memory.build().read_bytes()
    with pytest.raises(MemoryError):
        on_disk.growth(work=work, memory=1000)
    with pytest.raises(ValueError, match="work="):
        on_disk.growth(memory=2_000_000)
    with pytest.raises(ValueError, match="only for the complete table"):
        on_disk.build(work=work, quick=True)
