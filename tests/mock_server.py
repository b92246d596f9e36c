"""An OpenAI-compatible server on loopback that answers as it is told."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockServer(ThreadingHTTPServer):
    """`faults` are used up first, one a request: a status, (status, headers), "half" or "hang"."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, answer=str.upper, faults=(), delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.faults, self.delay = answer, list(faults), delay
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.asked, self.keys, self.times = [], set(), []
        self.busy = self.most_busy = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # a client that was killed


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, status, content, headers=(), share=1.0):
        body = json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: int(share * len(body))])

    def do_GET(self):
        self._send(200, {"data": [{"id": "mock", "max_model_len": 2048}]})

    def do_POST(self):
        server = self.server
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        with server.lock:
            fault = server.faults.pop(0) if server.faults else None
            server.asked.append(text)
            server.times.append(time.monotonic())
            server.keys.add(self.headers["Authorization"])
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        time.sleep(1 if fault == "hang" else server.delay)
        with server.lock:
            server.busy -= 1
        if fault in (None, "half", "hang"):
            reply = {"choices": [{"message": {"content": server.answer(text)}, "finish_reason": "stop"}]}
            self._send(200, reply, share=0.5 if fault == "half" else 1)
        else:
            status, headers = fault if isinstance(fault, tuple) else (fault, {})
            self._send(status, {"error": f"refused {self.headers['Authorization']}"}, headers)
