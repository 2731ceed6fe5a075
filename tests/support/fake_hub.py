"""Just enough of the Hugging Face Hub, on loopback, to push a model and load it again."""

import base64
import hashlib
import json
import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def files(self, repo):
        commits = self.server.commits[repo]
        return commits[-1] if commits else {}

    def sha(self, repo):
        return f"{len(self.server.commits[repo]):040x}"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlparse(self.path).path
        if path == "/api/repos/create":
            request = json.loads(body)
            repo = f"{request['organization']}/{request['name']}"
            self.server.private.setdefault(repo, request.get("private") or request.get("visibility") == "private")
            return self.reply({"url": f"{self.server.url}/{repo}"})
        if path == "/api/validate-yaml":
            return self.reply({})
        repo, action = re.fullmatch(r"/api/models/(.+)/(preupload|commit)/main", path).groups()
        if action == "preupload":
            request = json.loads(body)
            names = [file["path"] for file in request["files"]]
            self.server.sampled[repo].update(names)
            return self.reply({"files": [{"path": n, "uploadMode": "regular", "shouldIgnore": False} for n in names]})
        added = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
        self.server.commits[repo].append(self.files(repo) | {f["path"]: base64.b64decode(f["content"]) for f in added})
        return self.reply(
            {"commitUrl": f"{self.server.url}/{repo}/commit/{self.sha(repo)}", "commitOid": self.sha(repo)}
        )

    def do_GET(self):
        path = unquote(urlparse(self.path).path)
        if found := re.fullmatch(r"/([^/]+/[^/]+)/resolve/[^/]+/(.+)", path):
            repo, name = found.groups()
            if (content := self.files(repo).get(name)) is not None:
                return self.reply(content, ETag=hashlib.sha1(content).hexdigest(), X_Repo_Commit=self.sha(repo))
        elif found := re.fullmatch(r"/api/models/([^/]+/[^/]+)/tree/[^/]+", path):
            files = self.files(found[1]).items()
            return self.reply(
                [{"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()} for n, c in files]
            )
        elif found := re.fullmatch(r"/api/models/([^/]+/[^/]+)(/revision/[^/]+)?", path):
            siblings = [{"rfilename": name} for name in self.files(found[1])]
            private = self.server.private.get(found[1], False)
            return self.reply({"id": found[1], "sha": self.sha(found[1]), "siblings": siblings, "private": private})
        return self.reply({}, 404, X_Error_Code="EntryNotFound")

    do_HEAD = do_GET


@contextmanager
def fake_hub():
    """Its `commits` map each repository to the files after each commit, and `sampled` to those whose start it saw."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.commits, server.sampled, server.private = defaultdict(list), defaultdict(set), {}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
