"""What only a real process shows: start-up, signals, pipes, and the examples."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from benchmarks.generate import generate
from sensevec import Search, load
from tests.samples import SIZE

EXAMPLES = Path(__file__).parents[1] / "examples"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


def start(*arguments, **options):
    command = [sys.executable, "-m", "sensevec", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def imported_by(*arguments):
    process = start(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    errors = process.communicate()[1]
    assert process.returncode == 0
    return set(re.findall(r"\| +(\w+)$", errors, re.MULTILINE))


def test_heavy_libraries_load_only_where_they_are_used(gaussians):
    heavy = {"gensim", "numba", "scipy", "matplotlib"}
    assert not imported_by("--help") & {*heavy, "numpy", "lxml"}
    assert not imported_by("neighbors", gaussians, "bank") & heavy
    assert not imported_by("score", gaussians, "ws353") & heavy


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_last_checkpoint(text, interrupt):
    process = start("train-gauss", text, "-o", "m.npz", "--size", SIZE, "--iter", 100_000)
    wait_for(Path("m.checkpoint.npz").exists)
    process.send_signal(interrupt)
    errors = process.communicate(timeout=10)[1]
    assert process.returncode == 130
    assert "--resume m.checkpoint.npz" in errors
    assert "Traceback" not in errors
    assert [path.name for path in Path().iterdir()] == ["m.checkpoint.npz"]
    assert load("m.checkpoint.npz").means.shape[1] == SIZE


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="needs workers")
@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_a_kill_leaves_no_output_and_no_process(wordnet, victim):
    generate("sew", Path("sew.tar"), 1500)
    os.mkfifo("pipe")  # holds the job open for as long as the test needs
    process = start("parse", "sew", "-i", "pipe", "-o", "out.txt", "--wordnet", wordnet)
    content, parent = Path("sew.tar").read_bytes(), psutil.Process(process.pid)
    with Path("pipe").open("wb", buffering=0) as pipe:
        pipe.write(content[:-1_000_000])
        worker, *_ = wait_for(lambda: [c for c in parent.children() if "popen" in str(c.cmdline())])
        family = parent.children()
        (worker if victim == "worker" else parent).kill()
    errors = process.communicate(timeout=20)[1]
    assert process.returncode != 0
    assert victim == "parent" or re.fullmatch(r"(Parsing.*\n)*Error: .*\n", errors)
    assert not Path("out.txt").exists()
    wait_for(lambda: not any(c.is_running() and c.status() != "zombie" for c in family))


def test_a_closed_pipe_is_silent(gaussians):
    process = start("neighbors", gaussians, "-", stdin=subprocess.PIPE)
    process.stdout.close()
    process.stdin.write("bank\n" * 500)
    process.stdin.close()
    assert process.stderr.read() == ""
    assert process.wait() == 141


MEANINGS = {
    "bank_bn:00008363n": "river stream muddy grassy reeds willows upstream ducks boat",
    "bank_bn:00008364n": "loan mortgage savings deposit deposits cashier fees account credit",
    "plant_bn:00035324n": "leaves roots seeds soil flowers garden gardener sunlight stem green",
    "plant_bn:00046568n": "steel factory furnace robots machines production manufacturer engines",
}


def test_each_sense_in_the_demo_has_neighbours_of_its_own_meaning():
    subprocess.run(["sh", EXAMPLES / "demo.sh", "demo"], env=ENVIRONMENT, check=True)
    for model in "demo/points.vec", "demo/gaussians.npz":
        for sense, words in MEANINGS.items():
            top = {near.token for near in Search(model, 5).near(sense)[0].neighbors}
            assert len(top & set(words.split())) >= 2, (model, sense, top)


def test_the_hierarchy_example_finds_the_direction(data):
    command = [sys.executable, EXAMPLES / "wordnet_hierarchy.py", data / "wordnet-3.0.tar.xz"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert float(re.search(r"direction of ([\d.]+)%", output)[1]) >= 90
