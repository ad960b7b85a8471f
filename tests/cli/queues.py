"""A real Redis server on loopback, and a relay through which a real worker misbehaves."""

import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import redis
from searches import wait_until


class Server:
    def __init__(self, *options, password=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis(port=self.port, host="127.0.0.1", password=password)
        self.options = options
        self.start()

    def start(self):
        command = [
            "redis-server",
            *self.options,
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def key(self, kind):
        """One of the keys of the only search, once that is there."""
        wait_until(lambda: self.client.smembers("neurula:searches"))
        (search,) = self.client.smembers("neurula:searches")
        return f"neurula:{search.decode()}:{kind}"

    def holders(self):
        """The names of the workers that have a job."""
        return [
            each["name"].decode() for each in self.client.xpending(self.key("jobs"), "neurula")["consumers"]
        ]


class Process:
    """A `neurula` in the background, with its standard error in a file."""

    def __init__(self, command, log, **options):
        self.log = Path(log)
        with self.log.open("w") as errors:
            self.popen = subprocess.Popen(list(map(str, command)), stdout=errors, stderr=errors, **options)

    def said(self, words):
        return words in self.log.read_text()

    def await_saying(self, words):
        wait_until(lambda: self.said(words))

    def ends_with(self, status):
        assert self.popen.wait(timeout=240) == status, self.log.read_text()


class WorkerMessage:
    """The bytes of a worker's report that holds a result, with the places of some of its parts."""

    def __init__(self, message):
        self.bytes = bytearray(message)
        self.has_result = self.bytes[self.after_text(1) + 16] == 0
        if self.has_result:
            self.state = self.after_text(1) + 17
            self.lives = self.after_text(self.after_text(self.state))
            self.nominates = len(self.bytes) - 21
            self.mean_fitness = len(self.bytes) - 20

    def after_text(self, place):
        return place + 8 + struct.unpack_from("<Q", self.bytes, place)[0]

    def put(self, place, form, value):
        struct.pack_into(form, self.bytes, place, value)
        return [bytes(self.bytes)]


class Relay(socketserver.ThreadingTCPServer):
    """Passes a worker's commands on. `meddle(report, number)` gives what to send in place of a result."""

    daemon_threads = True

    def __init__(self, server, meddle):
        super().__init__(("127.0.0.1", 0), RelayedConnection)
        self.url = f"redis://127.0.0.1:{self.server_address[1]}"
        self.target = server
        self.meddle = meddle
        self.results = 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class RelayedConnection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target.port)) as upstream, suppress(OSError):
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self.pass_replies, args=[upstream], daemon=True).start()
            while header := self.rfile.readline():
                words = [
                    self.rfile.read(int(self.rfile.readline()[1:]) + 2)[:-2] for _ in range(int(header[1:]))
                ]
                if words[0] == b"XADD" and (report := WorkerMessage(words[-1])).has_result:
                    self.server.results += 1
                    for message in self.server.meddle(report, self.server.results):
                        self.server.target.client.execute_command(*words[:-1], message)
                    words = [b"PING"]
                upstream.sendall(b"".join(redis.Connection().pack_command(*words)))

    def pass_replies(self, upstream):
        with suppress(OSError):
            while data := upstream.recv(1 << 16):
                self.request.sendall(data)
