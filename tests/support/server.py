"""The real `companion serve` in a process of its own, to be killed."""

import http.client
import json
import re
import subprocess
import sys
import uuid
from contextlib import closing

COMMAND = [sys.executable, "-m", "companion"]


class Server:
    def __init__(self, data, *flags, command=("serve",), program=COMMAND):
        command = [*program, *command, "--port", "0", "--data", data, *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        port, self.code = re.search(r":(\d+)/ (?:\(join code (\w+))?", self.process.stdout.readline()).groups()
        self.port = int(port)

    def request(self, path, body=None, cookie="", headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            headers = {"Content-Type": "application/json", "Cookie": cookie} | (headers or {})
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.getheader("Set-Cookie")

    def join(self):
        return self.request(f"/join?code={self.code}")[2].split(";")[0]

    def tap(self, cookie, kind, **fields):
        return self.request("/phone/tap", {"id": uuid.uuid4().hex, "type": kind, **fields}, cookie)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
