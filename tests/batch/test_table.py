import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sightwalk as sw


@pytest.fixture
def folder(tmp_path, save):
    for number in range(40):
        save(f"in/{number}.png", number)
    return tmp_path / "in"


def stop_at(count):
    def progress(done, _):
        if done >= count:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_the_table_is_the_same_for_any_threads(tmp_path, folder, sums, name):
    written = []
    for n_jobs in (1, 3):
        sw.extract(folder, sums, tmp_path / name, n_jobs=n_jobs)
        written.append((tmp_path / name).read_bytes())
    assert written[0] == written[1]
    table = sw.read_table(tmp_path / name)
    assert table.to_numpy().tolist() == [[f"{n}.png", 48, 48 * n] for n in range(40)]
    assert table.attrs["parameters"] == {"gain": 1, "refuses": None}


def test_unreadable_files_are_named_and_the_rest_written(tmp_path, folder, sums):
    (folder / "0.png").write_bytes((folder / "0.png").read_bytes()[:45])
    (folder / "7.png").write_text("hello")
    summary = sw.extract(folder, sums, tmp_path / "t.csv")
    assert [failure.file for failure in summary.failures] == ["0.png", "7.png"]
    table = sw.read_table(tmp_path / "t.csv")
    assert table["sum0"].tolist() == [48 * n for n in range(40) if n not in (0, 7)]
    assert "truncated" in table.attrs["failures"][0]


def test_no_rows_leave_the_old_table(tmp_path, sums):
    (tmp_path / "a.png").touch()
    (old := tmp_path / "t.csv").write_text("old")
    with pytest.raises(ValueError, match=r"a\.png: the file is empty"):
        sw.extract(tmp_path, sums, old)
    assert (old.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_an_input_is_never_overwritten(tmp_path):
    (path := tmp_path / "a.csv").write_text(text := "x,y\n0,0\n1,0\n0,1\n")
    (tmp_path / "b.csv").write_text(text)
    for inputs in (path, tmp_path):
        with pytest.raises(ValueError, match="also an input"):
            sw.extract(inputs, sw.DPSWFeatures(), path)
    assert path.read_text() == text
    for _ in range(2):
        assert sw.extract(tmp_path, sw.DPSWFeatures(), tmp_path / "t.csv").n_rows == 2


def test_a_rerun_resumes_only_what_is_still_right(tmp_path, folder, save, sums):
    (output := tmp_path / "t.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        sw.extract(folder, sums, output, progress=stop_at(20))
    assert output.read_text() == "old"

    os.utime(save("in/3.png", 100), (0, 0))
    entry = max(
        (tmp_path / ".t.csv.partial").iterdir(), key=lambda path: b"19.png" in path.read_bytes()
    )
    entry.write_bytes(entry.read_bytes()[:200])
    assert sw.extract(folder, sums, output).n_resumed == 18
    assert sw.read_table(output)["sum0"].tolist() == [
        48 * (100 if n == 3 else n) for n in range(40)
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "t.csv", "t.csv.json"]


def test_other_options_do_not_resume(tmp_path, folder, sums):
    with pytest.raises(KeyboardInterrupt):
        sw.extract(folder, sums, tmp_path / "t.csv", progress=stop_at(20))
    assert sw.extract(folder, sums.set_params(gain=2), tmp_path / "t.csv").n_resumed == 0


@pytest.fixture
def discs(tmp_path, save):
    for number in range(32):
        save(f"discs/{number}.png", np.hypot(*np.ogrid[-24:24, -24:24]) < 4 + number / 2)
    return tmp_path / "discs"


def assert_describes(output, discs):
    expected = sw.DPSWFeatures().transform([discs / f"{number}.png" for number in range(32)])
    assert_array_equal(sw.read_table(output).drop(columns="file"), expected)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_another_process_resumes_after_a_kill(tmp_path, discs):
    (output := tmp_path / "t.parquet").write_text("old")
    script = """import os, sys, sightwalk as sw
sw.extract(sys.argv[1], sw.DPSWFeatures(), sys.argv[2],
           progress=lambda done, _: done == 10 and os.kill(os.getpid(), 9))"""
    assert (
        subprocess.run([sys.executable, "-c", script, discs, output]).returncode == -signal.SIGKILL
    )
    assert output.read_text() == "old"
    assert sw.extract(discs, sw.DPSWFeatures(), output).n_resumed == 10
    assert_describes(output, discs)


def test_a_full_disk_leaves_the_old_table_and_the_work_done(tmp_path, discs):
    resource = pytest.importorskip("resource")
    (output := tmp_path / "t.csv").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large: .*t\.csv'"):
            sw.extract(discs, sw.DPSWFeatures(), output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert output.read_text() == "old"
    assert sw.extract(discs, sw.DPSWFeatures(), output).n_resumed == 32


def test_a_cluster_gives_identical_rows_though_a_worker_is_killed(tmp_path, discs):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, **local) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--no-dashboard"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]

        def kill_midway(done, _):
            if done == 2:
                assert all(
                    state.processing or state.has_what
                    for state in cluster.scheduler.workers.values()
                )
                workers[0].kill()

        try:
            cluster.wait_for_workers(2, timeout=120)
            sw.extract(
                discs,
                sw.DPSWFeatures(),
                tmp_path / "t.csv",
                scheduler=address,
                progress=kill_midway,
            )
            assert [worker.poll() is None for worker in workers] == [False, True]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert_describes(tmp_path / "t.csv", discs)
