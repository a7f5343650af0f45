"""An HTTP server on loopback that costs nothing while it waits, where `serve_forever` would poll."""

import socket
import threading
from http.server import ThreadingHTTPServer


class Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, handler, standin):
        super().__init__(("127.0.0.1", 0), handler)
        self.standin, self.url = standin, f"http://127.0.0.1:{self.server_port}"
        self._stopping = False
        self._thread = threading.Thread(target=self._answer, daemon=True)

    def start(self):
        self._thread.start()

    def stop(self):
        self._stopping = True
        socket.create_connection(self.server_address).close()  # to wake it
        self._thread.join()
        self.server_close()

    def _answer(self):
        while not self._stopping:
            self.handle_request()
