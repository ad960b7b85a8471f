import os
import re
import signal
import struct
import termios
import time
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, WIRE, neurula, write
from queues import Process, Relay, Server
from searches import hopeless, query, result, summary, wait_until

LIVES = 15_000
PASSWORD = "hunter2:p@ss/w%rd"
ENCODED = "hunter2%3Ap%40ss%2Fw%25rd"


@pytest.fixture
def make_server():
    servers = []
    yield lambda *options, **named: servers.append(Server(*options, **named)) or servers[-1]
    for each in servers:
        each.kill()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture
def launch():
    processes = []

    def launch(*arguments, **options):
        processes.append(Process([BINARY, *arguments], f"{len(processes)}.log", **options))
        return processes[-1]

    yield launch
    for process in processes:
        process.popen.kill()
        process.popen.wait()


@pytest.fixture
def worker(launch):
    return lambda place, *flags, **options: launch(
        "worker", "--queue", place.url, "--threads", 1, *flags, **options
    )


@pytest.fixture
def search(launch, server):
    return lambda lives=LIVES: launch(*hopeless("run", lives), "--queue", server.url)


@pytest.fixture(scope="module")
def local_result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        neurula(*hopeless("run", LIVES), status=1)
    return result(folder / "run")


@pytest.fixture
def ends_as_a_local_run(server, local_result):
    def check(coordinator):
        coordinator.ends_with(1)
        assert result("run") == local_result
        assert server.client.keys() == []

    return check


@pytest.mark.parametrize(
    "task",
    [
        ["parity3"],
        ["--data", "squares.csv", "--target", "y", "--max-lives", 1000],
        ["or", "--method", "paper", "--from", "wire.genome"],
        ["what-where", "--max-lives", 150, "--set", "population=10", "--set", "migrate_every=10"],
        [
            "what-where",
            "--method",
            "direct",
            "--max-lives",
            40,
            "--set",
            "population=2",
            "--set",
            "migrate_every=3",
        ],
    ],
    ids=["lexicase", "data", "paper", "embryo", "direct"],
)
def test_workers_give_the_local_result(server, launch, worker, task):
    write("wire.genome", WIRE)
    write("squares.csv", "x,y\n" + "".join(f"{x / 3},{x * x}\n" for x in range(40)))
    workers = [worker(server, cwd="/"), worker(server, "--engine", "interp", cwd="/")]
    local, remote = (
        launch("evolve", *task, "--out", "here"),
        launch("evolve", *task, "--out", "there", "--queue", server.url),
    )
    remote.ends_with(local.popen.wait())
    assert result("there") == result("here")
    assert server.client.keys() == []
    for each in workers:
        each.popen.send_signal(signal.SIGTERM)
        each.ends_with(0)
    assert any(re.search(r"Lived [1-9]", each.log.read_text()) for each in workers)


def test_searches_share_a_server(server, launch, worker, search, ends_as_a_local_run):
    first, second = search(), launch("evolve", "xor", "--out", "xor", "--queue", server.url)
    wait_until(lambda: server.client.scard("neurula:searches") == 2)
    worker(server)
    second.ends_with(0)
    ends_as_a_local_run(first)


def test_a_search_waits_for_a_worker_and_says_so(server, worker, search, ends_as_a_local_run):
    coordinator = search()
    coordinator.await_saying("Waiting for a worker")
    worker(server)
    ends_as_a_local_run(coordinator)


def test_ctrl_c_with_no_worker_leaves_a_genome_and_no_keys(server, search):
    coordinator = search()
    coordinator.await_saying("Waiting for a worker")
    coordinator.popen.send_signal(signal.SIGINT)
    coordinator.ends_with(1)
    assert summary("run")["interrupted"]
    neurula("check", "run/best.genome")
    assert server.client.keys() == []


@pytest.mark.parametrize(
    "fate", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM], ids=["killed", "hung", "gone"]
)
def test_a_lost_job_is_claimed_again(server, worker, search, ends_as_a_local_run, fate):
    coordinator, doomed = search(), worker(server)

    def is_frozen_with_a_job():
        doomed.popen.send_signal(signal.SIGCONT)
        time.sleep(0.02)
        doomed.popen.send_signal(signal.SIGSTOP)
        time.sleep(0.02)
        return server.holders()

    wait_until(is_frozen_with_a_job)
    doomed.popen.send_signal(fate)
    if fate == signal.SIGTERM:
        doomed.popen.send_signal(signal.SIGCONT)
    worker(server)
    ends_as_a_local_run(coordinator)


def test_a_slow_worker_is_not_waited_for(server, worker, search, ends_as_a_local_run):
    relay = Relay(server, lambda report, number: time.sleep(600))
    coordinator = search()
    worker(relay)
    wait_until(lambda: relay.results)
    worker(server)
    ends_as_a_local_run(coordinator)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda report, number: [bytes(report.bytes)] * 2,
        lambda report, number: [] if number % 50 == 0 else [bytes(report.bytes)],
        lambda report, number: [bytes(report.bytes[: None if number % 50 else -9])],
    ],
    ids=["twice", "never", "cut short"],
)
def test_a_result_counts_once_however_it_arrives(server, worker, search, ends_as_a_local_run, meddle):
    relay = Relay(server, meddle)
    worker(relay)
    ends_as_a_local_run(search())
    assert relay.results > 100


def test_a_killed_coordinator_resumes(server, launch, worker, search, ends_as_a_local_run):
    relay = Relay(
        server, lambda report, number: time.sleep(0.05 if number < 60 else 0) or [bytes(report.bytes)]
    )
    coordinator = search()
    worker(relay)
    wait_until(lambda: relay.results > 10 and query("run", "SELECT * FROM statistics"))
    coordinator.popen.kill()
    coordinator.popen.wait()
    assert min(map(server.client.ttl, server.client.keys())) > 0
    ends_as_a_local_run(launch("evolve", "--resume", "run", "--queue", server.url))


def test_redis_restarts_empty(server, worker, search, ends_as_a_local_run):
    coordinator, remote = search(), worker(server)
    wait_until(Path("run/best.genome").exists)
    server.kill()
    coordinator.await_saying("Trying again")
    remote.await_saying("Trying again")
    server.start()
    coordinator.await_saying("is back")
    server.client.flushall()
    ends_as_a_local_run(coordinator)


@pytest.mark.parametrize("kind", ["notice", "jobs", "results"])
def test_a_deleted_key_is_written_again(server, worker, search, ends_as_a_local_run, kind):
    coordinator = search()
    coordinator.await_saying("Waiting for a worker")
    assert server.client.delete(server.key(kind)) == 1
    worker(server)
    ends_as_a_local_run(coordinator)


@pytest.mark.parametrize(
    ("honest_results", "lie"),
    [
        (0, lambda report: report.put(report.mean_fitness, "<d", 0.123)),
        (20, lambda report: report.put(report.nominates, "?", True)),
        (20, lambda report: report.put(report.state + 9, "<Q", 1 << 60)),
        (20, lambda report: report.put(report.lives, "<Q", 0)),
    ],
    ids=["faulty from the start", "false champion", "damaged state", "no lives"],
)
def test_a_false_result_is_caught(server, worker, search, ends_as_a_local_run, honest_results, lie):
    relay = Relay(
        server, lambda report, number: lie(report) if number > honest_results else [bytes(report.bytes)]
    )
    coordinator, liar = search(), worker(relay)
    liar.ends_with(2)
    assert liar.said("has turned this worker away")
    assert coordinator.said("gave a false result, and is turned away")
    worker(server)
    ends_as_a_local_run(coordinator)


def test_spot_checks_catch_a_lie_that_looks_harmless(server, worker, search):
    def lie(report, number):
        return report.put(report.mean_fitness, "<d", 0.123) if number > 220 else [bytes(report.bytes)]

    # By then no epoch sets a record, so only chance has one lived again.
    worker(Relay(server, lie))
    search(10**9).await_saying("gave a false result")


def test_another_version_is_turned_away(server, worker, search):
    coordinator = search()
    server.client.hset(server.key("notice"), "version", "9.9.9 (messages 7)")
    stranger = worker(server)
    stranger.ends_with(2)
    assert stranger.said("needs a worker of version `9.9.9 (messages 7)`")
    server.client.xadd(server.key("results"), {"version": "0.0.1\x1b[2J", "report": "?"})
    coordinator.await_saying("A worker of version `0.0.1?[2J` is turned away")


def test_a_worker_reads_no_file_for_a_search(server, worker, search):
    search().await_saying("Waiting for a worker")
    settings = dict(query("run", "SELECT * FROM settings"))
    settings["world"] = f"task.table = '{Path('hopeless.csv').resolve()}'"
    texts = [text.encode() for pair in sorted(settings.items()) for text in pair]
    message = struct.pack("<BQ", 1, len(settings)) + b"".join(struct.pack("<Q", len(t)) + t for t in texts)
    server.client.hset(server.key("notice"), "settings", message)
    remote = worker(server)
    remote.ends_with(2)
    assert remote.said("this world may name no file")


def test_a_worker_survives_damaged_jobs(server, worker, search, ends_as_a_local_run):
    coordinator = search()
    coordinator.await_saying("Waiting for a worker")
    coordinator.popen.send_signal(signal.SIGSTOP)
    jobs = server.key("jobs")
    endless = struct.pack("<BIIQQQQ", 1, 0, 0, 1 << 60, 1 << 60, 0, 0)
    for job in [b"", b"\x01" + b"\xff" * 40, endless]:
        server.client.xadd(jobs, {"job": job})
    worker(server).await_saying("it asks for too many lives")
    coordinator.popen.send_signal(signal.SIGCONT)
    ends_as_a_local_run(coordinator)


def test_the_manuals_safe_set_up_works_and_keeps_passwords_secret(make_server, launch):
    manual = (ROOT / "docs/workers.md").read_text()
    rules = re.search(r"```conf\n(.*?)```", manual, re.DOTALL)[1]
    rules = rules.replace("SEARCH-PASSWORD", PASSWORD).replace("WORKER-PASSWORD", "hunter2")
    server = make_server(
        write("redis.conf", rules.replace("default off", "default on >admin ~* +@all")).resolve(),
        password="admin",
    )
    place = f"127.0.0.1:{server.port}"

    remote = launch(
        "worker", "--queue", f"redis://worker@{place}", env=os.environ | {"NEURULA_QUEUE_PASSWORD": "hunter2"}
    )
    remote.await_saying("Waiting for a search")
    launch("evolve", "parity3", "--out", "run", "--queue", f"redis://search:{ENCODED}@{place}").ends_with(0)
    assert server.client.keys() == []
    assert server.client.acl_log() == []
    launch("evolve", "or", "--out", "no", "--queue", f"redis://worker:hunter2@{place}").ends_with(2)
    for wrong in [
        ["--queue", f"redis://worker:hunter2-no@{place}"],
        ["--queue", "redis://:hunter2@"],
        ["--queue", "redis://worker:hunter2"],
        ["--queue", f"rediss://:hunter2@{place}"],
        ["--queu", f"redis://:hunter2@{place}"],
        [f"redis://:hunter2@{place}"],
    ]:
        launch("worker", *wrong).ends_with(2)
    assert not [
        path for path in [*Path().glob("*.log"), *Path("run").iterdir()] if b"hunter2" in path.read_bytes()
    ]


def test_a_search_with_no_server_fails_before_it_makes_anything(server):
    server.kill()
    error = neurula("evolve", "xor", "--out", "run", "--queue", server.url, status=2).stderr
    assert f"cannot use {server.url}: Connection refused" in error
    assert not Path("run").exists()


def test_an_idle_worker_can_end_by_itself(server, worker):
    worker(server, "--idle-exit", 1).ends_with(0)


def test_an_idle_worker_that_has_no_server_fails(server, worker):
    server.kill()
    stranded = worker(server, "--idle-exit", 1)
    stranded.ends_with(2)
    assert stranded.said(f"error: cannot use {server.url}: Connection refused")


def test_progress_shows_each_workers_rate(server, worker):
    names = [f":{worker(server).popen.pid} at [1-9]" for _ in range(2)]
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 250))
    coordinator = Process([BINARY, *hopeless("run", 10**9), "--queue", server.url], os.ttyname(theirs))
    try:
        wait_until(
            lambda: (
                (line := os.read(ours, 4096).decode(errors="replace"))
                and all(re.search(n, line) for n in names)
            )
        )
    finally:
        coordinator.popen.kill()
