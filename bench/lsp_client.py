"""A small client for `neurula lsp`, which the tests and the benchmark share."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import Any

Json = Any


class Client:
    def __init__(self, binary: str | Path) -> None:
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin
        assert self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.unread: list[Json] = []
        self.requests = 0

    def send_bytes(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send(self, message: Json) -> None:
        body = json.dumps(message, ensure_ascii=False).encode(errors="backslashreplace")
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self) -> Json:
        """Fails on anything in the output that is not a well-formed message."""
        header = self.output.readline()
        assert header.startswith(b"Content-Length: "), header
        assert self.output.readline() == b"\r\n"
        message = json.loads(self.output.read(int(header.split()[1])))
        assert message["jsonrpc"] == "2.0"
        return message

    def wait_for(self, **fields: Json) -> Json:
        """The first message that has these fields. The others are kept for later."""
        for index in itertools.count():
            if index == len(self.unread):
                self.unread.append(self.receive())
            if all(
                name in self.unread[index] and self.unread[index][name] == value
                for name, value in fields.items()
            ):
                return self.unread.pop(index)
        raise AssertionError

    def notify(self, method: str, **params: Json) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def ask(self, method: str, **params: Json) -> str:
        self.requests += 1
        self.send({"jsonrpc": "2.0", "id": f"r{self.requests}", "method": method, "params": params})
        return f"r{self.requests}"

    def request(self, method: str, **params: Json) -> Json:
        return self.wait_for(id=self.ask(method, **params))

    def initialize(self, capabilities: Json = None, **params: Json) -> Json:
        result = self.request("initialize", capabilities=capabilities or {}, **params)["result"]
        self.notify("initialized")
        return result

    def diagnostics(self) -> Json:
        return self.wait_for(method="textDocument/publishDiagnostics")["params"]

    def open(self, uri: str, text: str) -> Json:
        self.notify(
            "textDocument/didOpen",
            textDocument={"uri": uri, "languageId": "genome", "version": 1, "text": text},
        )
        return self.diagnostics()

    def change(self, uri: str, version: int, *changes: Json) -> Json:
        self.notify(
            "textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=changes
        )
        return self.diagnostics()

    def close(self) -> int:
        self.input.close()
        status = self.process.wait(timeout=60)
        self.output.close()
        return status
