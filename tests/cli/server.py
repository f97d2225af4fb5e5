"""A real memcached for a test, and kvmpress-load pointed at it."""
import json
import os
import socket
import struct

from support import SANITIZED, Case, run, wait_for

LOAD = SANITIZED / "kvmpress-load"
ENGINES = ["io_uring", "libevent", "libmemcached"]
PROTOCOLS = ["memcache_binary", "memcache_text", "memcache_meta"]
PAIRS = [f"--engine {engine} -P {protocol}" for engine in ENGINES for protocol in PROTOCOLS
         if (engine, protocol) != ("libmemcached", "memcache_meta")]
FILL = "--ratio 1:0 --key-pattern P:P -n allkeys"
READ = "--ratio 0:1 --key-pattern P:P -n allkeys"


class Memcached:
    """Speaks the binary protocol on a connection of its own, apart from the client under test."""

    def __init__(self, case, *flags, host=None, env=None):
        self.path = str(case.folder() / "socket")
        self.family = socket.AF_UNIX
        self.address, self.flags, where = self.path, ["-S", self.path], ["-s", self.path]
        if host:
            self.family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.socket(self.family) as probe:
                probe.bind((host, 0))
                port = probe.getsockname()[1]
            self.address, self.flags = (host, port), ["-s", host, "-p", port]
            where = ["-l", host, "-p", port]
        as_root = ["-u", "root"] if os.geteuid() == 0 else []
        self.process = case.start("memcached", *as_root, *where, *flags, env=env)
        self.socket = wait_for(self.connect, "memcached to listen")
        self.stream = self.socket.makefile("rb")
        case.addCleanup(self.socket.close)
        case.addCleanup(self.stream.close)

    def connect(self):
        peer = socket.socket(self.family)
        if not peer.connect_ex(self.address):
            return peer
        peer.close()

    def send(self, opcode, key=b"", extras=b"", value=b""):
        self.socket.sendall(struct.pack(">BBHBxxxI12x", 0x80, opcode, len(key), len(extras),
                                        len(extras + key + value)) + extras + key + value)

    def receive(self):
        key, extras, status, size = struct.unpack(">xxHBxHI12x", self.stream.read(24))
        body = self.stream.read(size)
        return status, body[extras:extras + key], body[extras + key:]

    def get(self, key):
        self.send(0x00, key.encode())
        status, _, value = self.receive()
        return None if status else value

    def set(self, key, value):
        self.send(0x01, key.encode(), bytes(8), value)
        assert self.receive()[0] == 0

    def stats(self, group=""):
        self.send(0x10, group.encode())
        stats = {}
        while (reply := self.receive())[1]:
            stats[reply[1].decode()] = int(reply[2]) if reply[2].isdigit() else reply[2]
        return stats


class LoadCase(Case):
    def command(self, server, flags):
        """One connection, unless @flags say otherwise."""
        self.json_file = self.tmp / "out.json"
        self.json_file.unlink(missing_ok=True)
        where = server.flags if isinstance(server, Memcached) else ["-S", server.path]
        return [LOAD, *where, "-t1", "-c1", "--json-out-file", self.json_file, *flags.split()]

    def load(self, server, flags, code=0, *complaints):
        done = run(*self.command(server, flags))
        self.assertExit(done, code, *complaints)
        return done

    def document(self):
        return json.loads(self.json_file.read_text())

    def measure(self, server, flags, code=0, *complaints):
        self.load(server, flags, code, *complaints)
        return self.document()["ALL STATS"]

    def start_load(self, server, flags):
        """Returns once the server has answered some of its gets."""
        before = server.stats()["cmd_get"]
        process = self.start(*self.command(server, flags))
        wait_for(lambda: server.stats()["cmd_get"] > before + 20, "the load to start")
        return process
