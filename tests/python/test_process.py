"""Threads, forks, signals, and the command."""

import importlib.metadata
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sudoku_check as sc
from support import COMMAND, DATA, GUESS, S, run

# Only a hang takes this long.
PATIENCE = 120


def count_valid(_=None):
    grids = np.tile(GUESS, (400, 1))
    return int(sc.is_valid(grids).sum()), sc.validate(grids, max_findings=0).summary["valid"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_children_and_threads():
    assert count_valid() == (26_400, 26_400)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(count_valid, range(2)).get(PATIENCE) == [count_valid()] * 2
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(count_valid, range(4))) == {count_valid()}


def test_other_threads_run_meanwhile(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_text, args=["\n".join(S * 1000)])
    writer.start()
    assert sc.validate(pipe).summary["valid"] == 100_000
    writer.join()


@pytest.mark.parametrize(
    "call",
    [
        "sc.count_solutions(np.broadcast_to(np.uint8(0), (10**11, 81)))",
        "sc.validate(np.broadcast_to(np.array(S), 10**13), max_findings=0)",
        "sc.validate('/dev/stdin')",
    ],
)
def test_ctrl_c_stops_a_call_that_would_not_end(call):
    script = f"""
import os, signal, threading, numpy as np, sudoku_check as sc
S = {S[0]!r}
signal.signal(signal.SIGINT, signal.default_int_handler)
sc.is_valid(S)
try:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print(sc.is_valid(S))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            assert (child.wait(PATIENCE), child.stdout.read()) == (0, b"True\n")
        finally:
            child.kill()


def test_an_exception_from_progress_ends_the_run():
    with pytest.raises(ZeroDivisionError):
        sc.validate(np.broadcast_to(np.array(S[0]), 10**13), progress=lambda _: 1 / 0)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_output_files_leave_the_signals_to_python(tmp_path):
    script = f"""
import signal, sudoku_check as sc
signal.signal(signal.SIGTERM, signal.SIG_DFL)
sc.validate({str(DATA / "sample.csv")!r}, output="report.json")
caught = next(int(line.split()[1], 16) for line in open("/proc/self/status") if line.startswith("SigCgt:"))
print("handled" if caught >> (signal.SIGTERM - 1) & 1 else "default")
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, timeout=PATIENCE) == b"default\n"


def test_exit_statuses():
    assert [run(DATA / name).returncode for name in ("train.csv", "sample.csv", "absent")] == [0, 1, 2]
    assert run("--absent").returncode == 2
    assert run(input=S[0].encode()).returncode == 0
    assert run("--version").stdout.decode().split() == ["sudoku-check", sc.__version__]
    assert sc.__version__ == importlib.metadata.version("sudoku-check")


def test_the_command_imports_no_numpy():
    imports = run(DATA / "train.csv", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert b"sudoku_check._native" in imports
    assert b"numpy" not in imports


def test_a_name_need_not_be_utf_8(tmp_path):
    (path := tmp_path / os.fsdecode(b"\xff.txt")).write_text(S[0])
    assert run(path).returncode == 0
    assert sc.validate(path).ok


def test_a_closed_pipe_gets_no_complaint(tmp_path):
    (path := tmp_path / "bad.txt").write_text(f"{S[0][:-1]}0\n" * 30_000)
    with subprocess.Popen([COMMAND, "-q", path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.wait(PATIENCE), child.stderr.read()) == (2, b"")


def test_a_closed_stream_is_not_replaced_by_an_output(tmp_path):
    subprocess.run(
        ["sh", "-c", '"$0" "$1" --valid-out out.csv >&- 2>&-', COMMAND, DATA / "train.csv"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "out.csv").read_bytes() == (DATA / "train.csv").read_bytes()


@pytest.mark.parametrize("flags", [[], ["-o", "report.json"]])
@pytest.mark.parametrize(("disposition", "status"), [(signal.SIG_DFL, -signal.SIGINT), (signal.SIG_IGN, 0)])
def test_ctrl_c_ends_the_command_unless_it_is_ignored(flags, disposition, status, tmp_path):
    def inherit():
        signal.signal(signal.SIGINT, disposition)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "-q", *flags], cwd=tmp_path, preexec_fn=inherit, **pipes) as child:
        # More than the pipe holds, so the command has started to read.
        child.stdin.write(f"{S[0]}\n".encode() * 30_000)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        if not status:
            child.stdin.close()
        assert (child.wait(PATIENCE), child.stderr.read()) == (status, b"")
    assert os.listdir(tmp_path) == ([] if status else flags[1:])
