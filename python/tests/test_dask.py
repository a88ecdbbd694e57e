import os
import signal
import threading
import time

import pytest
from distributed import Client

import permtable
from permtable import Solver


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERMTABLE_DIR", str(tmp_path_factory.mktemp("tables")))
        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            yield cluster


@pytest.fixture(autouse=True)
def always_shared(monkeypatch):
    monkeypatch.setattr(permtable.dask, "_SECONDS_ALONE", 0.0)


@pytest.mark.parametrize("name", ["slide-4x4", "shift-4x4", "eight"])
def test_a_cluster_gives_what_one_process_does(client, name):
    solver = Solver(name)
    boards = solver.random_boards(5, seed=1)
    assert permtable.dask.solve(client, solver, boards[0]) == solver.solve(boards[0])
    assert list(permtable.dask.distances(client, solver, boards)) == list(solver.distances(boards))


def test_an_unsolvable_board_has_no_solution(client):
    loyd = [*range(1, 14), 15, 14, 0]
    assert permtable.dask.solve(client, Solver("slide-4x4"), loyd) is None


def test_the_work_of_a_killed_worker_is_done_again(client):
    cube = Solver("cube-3x3x3")
    board = cube.scramble("R U2 F' D L2 B U' R2 F D' L B2")
    victim = next(iter(client.run(os.getpid).values()))
    killed = threading.Event()

    def kill_at_work():
        while sum(map(len, client.processing().values())) < 2:
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        killed.set()

    threading.Thread(target=kill_at_work, daemon=True).start()
    assert permtable.dask.solve(client, cube, board) == cube.solve(board)
    assert killed.is_set()


def test_a_cluster_counts_and_builds_what_one_process_does(client, tmp_path):
    alone = Solver("pancake-11", dir=tmp_path / "alone")
    shared = Solver("pancake-11", dir=tmp_path / "shared")
    work = tmp_path / "work"
    assert permtable.dask.growth(client, shared, work=work, max_depth=4) == alone.growth()[:5]
    assert permtable.dask.growth(client, shared, work=work) == alone.growth()
    table = permtable.dask.build(client, shared, work=work)
    assert table.read_bytes() == alone.build().read_bytes()
    assert list(work.iterdir()) == []


def test_a_worker_that_is_killed_within_a_level_loses_no_boards(client, tmp_path, monkeypatch):
    solver, work, died = Solver("pancake-11"), tmp_path / "work", tmp_path / "died"

    def run_and_die_once(definition, folder, task):
        report = permtable.dask._solver(definition)._engine.run_task(folder, task)
        if any(folder.glob("*.level-9-shard-*")) and not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return report

    monkeypatch.setattr(permtable.dask, "_run_task", run_and_die_once)
    assert permtable.dask.growth(client, solver, work=work) == solver.growth()
    assert died.exists()
    assert list(work.iterdir()) == []


def test_what_a_worker_raises_reaches_the_caller(client, tmp_path, monkeypatch):
    def run_elsewhere(definition, _, task):
        return permtable.dask._solver(definition)._engine.run_task(tmp_path / "elsewhere", task)

    monkeypatch.setattr(permtable.dask, "_run_task", run_elsewhere)
    with pytest.raises(OSError, match="a folder that all workers share"):
        permtable.dask.growth(client, Solver("pancake-9"), work=tmp_path / "work")
