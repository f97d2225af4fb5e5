"""A stand-in server that records each connection's requests, in any of the three protocols.

Real memcached cannot say what it was sent, nor be made to answer with nonsense.
"""
import socket
import struct
import threading

HEADER = struct.Struct(">BBHBBHIIQ")


class Recorder:
    def __init__(self, path, answer=None):
        """Every get misses. With @answer, those bytes are the reply to every request."""
        self.path = str(path)
        self.answer = answer
        self.connections = []
        self.threads = []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(self.path)
        self.listener.listen(256)
        self.acceptor = threading.Thread(target=self.accept)
        self.acceptor.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.acceptor.join()
        self.listener.close()
        for thread in self.threads:
            thread.join()

    def accept(self):
        while True:
            try:
                peer, _ = self.listener.accept()
            except OSError:
                return
            self.connections.append([])
            self.threads.append(threading.Thread(target=self.serve,
                                                 args=(peer, self.connections[-1])))
            self.threads[-1].start()

    def serve(self, peer, log):
        with peer, peer.makefile("rb") as stream:
            try:
                while first := stream.peek(1)[:1]:
                    reply = (self.binary if first == b"\x80" else self.text)(stream, log)
                    peer.sendall(self.answer or reply)
            except ConnectionError:
                pass

    def binary(self, stream, log):
        _, opcode, key_size, extras, _, _, size, opaque, _ = HEADER.unpack(stream.read(24))
        body = stream.read(size)
        key = body[extras:extras + key_size].decode()
        if opcode == 1:
            log.append(f"set {key} {size - extras - key_size} {int.from_bytes(body[4:8], 'big')}")
        elif opcode in (0, 12):
            log.append(f"get {key}")
        return HEADER.pack(0x81, opcode, 0, 0, 0, opcode in (0, 12), 0, opaque, 0)

    def text(self, stream, log):
        command, *words = stream.readline().decode().split()
        if command == "quit":
            return b""
        if command == "set":
            stream.read(int(words[3]) + 2)
            log.append(f"set {words[0]} {words[3]} {words[2]}")
            return b"STORED\r\n"
        if command == "ms":
            expiry = next((word[1:] for word in words[2:] if word[0] == "T"), 0)
            stream.read(int(words[1]) + 2)
            log.append(f"set {words[0]} {words[1]} {expiry}")
            return b"HD\r\n"
        log.append("get " + " ".join(words[:1] if command == "mg" else words))
        return b"EN\r\n" if command == "mg" else b"END\r\n"
