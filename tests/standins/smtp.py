"""A mail server on loopback that speaks just enough SMTP.

With `stalls_at` set to "greeting" or a verb, it gets that far, sets `stalled`, and says no more.
"""

import email
import email.policy
import socketserver
import threading
from contextlib import contextmanager


class _Session(socketserver.StreamRequestHandler):
    def handle(self):
        self._say("greeting", b"220 ready")
        for line in self.rfile:
            verb, reply = line[:4].upper(), b"250 ok"
            if verb == b"RCPT" and self.server.refusing:
                reply = b"550 no such mailbox " + line.strip()
            elif verb == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(each.removeprefix(b".") for each in iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(email.message_from_bytes(data, policy=email.policy.default))
            elif verb == b"QUIT":
                reply = b"221 bye"
            self._say(verb.decode(), reply)

    def _say(self, step, reply):
        if step == self.server.stalls_at:
            self.server.stalled.set()
        else:
            self.wfile.write(reply + b"\r\n")


@contextmanager
def mail_server():
    with socketserver.TCPServer(("127.0.0.1", 0), _Session) as server:
        server.messages, server.refusing, server.port = [], False, server.server_address[1]
        server.stalls_at, server.stalled = None, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
