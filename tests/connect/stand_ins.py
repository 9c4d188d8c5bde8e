"""Loopback servers that answer as HotCRP 3.4 and OJS 3.4.0.10 did. All their people are invented."""

import csv
import hashlib
import io
import json
import re
import threading
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, count
from urllib.parse import parse_qsl, urlsplit

SECRET = "s3cret-0f-the-office"
DROP = "drop"
"""In place of an answer: the connection is closed."""


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: object
    form: dict


@dataclass
class File:
    id: int
    name: str
    round: int
    versions: dict
    supplement: bool = False
    uploader: str = "author"

    @property
    def version(self):
        return max(self.versions)

    @property
    def data(self):
        return self.versions[self.version]


@dataclass
class Paper:
    id: int
    title: str
    round: int = 1
    files: list = field(default_factory=list)
    reviews: dict = field(default_factory=dict)
    """Texts by (round, reviewer); None until one is handed in."""
    attachments: dict = field(default_factory=dict)
    """Lists of files, by (round, reviewer)."""
    changed: int = 1
    decided: bool = False


def answer(value, status=200, **headers):
    return status, {"content-type": "application/json"} | headers, json.dumps(value).encode()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        kind = self.headers.get("content-type", "")
        if kind.startswith("multipart"):
            message = BytesParser(policy=HTTP).parsebytes(
                f"content-type: {kind}\r\n\r\n".encode() + body
            )
            form = {
                part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
                for part in message.iter_parts()
            }
        else:
            form = dict(parse_qsl(body.decode()))
        path = url.path.removeprefix(server.prefix + "/")
        call = Call(self.command, path, dict(parse_qsl(url.query)), self.headers, form)
        server.calls.append(call)
        reply = server.before(call) or server.respond(call)
        reply = server.after(call) or reply
        if reply != DROP:
            status, headers, data = reply
            self.send_response(status)
            for name, value in (headers | {"content-length": len(data)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_PUT = do_DELETE = do_GET


class StandIn(ThreadingHTTPServer):
    """`before` answers in place of the server; `after` does so once the server has acted."""

    prefix = ""
    user = ""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}{self.prefix}"
        self.papers, self.calls, self.numbers = {}, [], count(1)
        self.secret, self.manager = SECRET, True
        self.downloads = self.uploads = self.mails = 0
        self.behave()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def behave(self):
        self.before = self.after = lambda call: None

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def submit(self, data, name="Bees final v3.pdf", title="Counting bees"):
        paper = self.papers[len(self.papers) + 1] = Paper(len(self.papers) + 1, title)
        self.add_file(paper, data, name)
        return paper

    def add_file(self, paper, data, name, supplement=False):
        versions = {next(self.numbers): data}
        paper.files.append(File(next(self.numbers), name, paper.round, versions, supplement))
        paper.changed += 1
        return paper.files[-1]

    def served(self, paper):
        """What a reviewer downloads."""
        return next(file for file in paper.files if file.round == paper.round).data

    def replace(self, paper, data, file=None):
        file = file or next(file for file in paper.files if file.round == paper.round)
        file.versions[next(self.numbers)] = data

    def review(self, paper, reviewer, text=None):
        paper.reviews[paper.round, reviewer] = text
        paper.changed += 1


class HotCrpStandIn(StandIn):
    system = "hotcrp"

    def __init__(self):
        self.others_administer, self.side_effects = set(), []
        super().__init__()

    def replace(self, paper, data, file=None):
        super().replace(paper, data)
        paper.changed += 1

    revise = replace

    def refusal(self, status=200):
        return answer({"ok": False, "message_list": [{"message": "<0>Not allowed"}]}, status)

    def respond(self, call):
        if call.headers["authorization"] != f"bearer {self.secret}":
            return self.refusal(401)
        paper = self.papers.get(int(call.query.get("p", 0)))
        match call.method, call.path:
            case "GET", "api/whoami":
                roles = ["chair", "pc"] if self.manager else ["pc"]
                return answer({"ok": True, "email": "chair@example.org", "roles": roles})
            case "GET", "api/search":
                return answer({"ok": True, "ids": sorted({*self.papers} - self.others_administer)})
            case "GET", "api/papers":
                return answer({"ok": True, "papers": [*map(self._paper, self.papers.values())]})
            case "GET", "api/paper":
                return answer({"ok": True, "paper": self._paper(paper)})
            case "GET", "api/reviews":
                return answer({"ok": True, "reviews": list(self._reviews())})
            case "GET", "api/document":
                self.downloads += 1
                by_hash = {self._hash(data): data for data in paper.files[0].versions.values()}
                return 200, {"content-type": "application/pdf"}, by_hash[call.query["hash"]]
            case "POST", "api/paper":
                return self._save(paper, call)
        return 404, {}, b"<html>Not found</html>"

    def _save(self, paper, call):
        change = json.loads(call.form["json"])
        assert set(change) == {"submission", "if_unmodified_since"}
        if change["if_unmodified_since"] < paper.changed:
            return answer({"ok": False, "valid": False, "conflict": True})
        outcome = {"ok": True, "valid": True, "change_list": ["submission", *self.side_effects]}
        if call.query.get("dry_run"):
            return answer(outcome | {"dry_run": True})
        self.replace(paper, call.form[change["submission"]["content_file"]])
        self.uploads += 1
        self.mails += call.query.get("notify") != "0" or paper.id in self.others_administer
        return answer(outcome | {"paper": self._paper(paper)})

    def _hash(self, data):
        return f"sha2-{hashlib.sha256(data).hexdigest()}"

    def _paper(self, paper):
        return {
            "object": "paper",
            "pid": paper.id,
            "title": paper.title,
            "submission": {"mimetype": "application/pdf", "hash": self._hash(self.served(paper))},
            "status": "accepted" if paper.decided else "submitted",
            "modified_at": paper.changed,
        }

    def _reviews(self):
        for paper in self.papers.values():
            for number, ((_, name), text) in enumerate(paper.reviews.items()):
                state = {"status": "complete"} if text else {"status": "empty", "draft": True}
                yield state | {
                    "object": "review",
                    "pid": paper.id,
                    "rid": paper.id * 10 + number,
                    "reviewer": f"{name.title()} Sample",
                    "reviewer_email": f"{name}@example.org",
                    "OveMer": 3 if text else None,
                    "PapSum": text,
                    "ComAut": None,
                }


_REPORT = (
    "Stage,Round,Submission Title,Submission ID,Reviewer,Given Name,Family Name,ORCID iD,Country,"
    "Affiliation,Email,Reviewing interests,Date Assigned,Date Notified,Date Confirmed,"
    "Date Completed,Date Acknowledged,Consideration,Date Reminded,Response Due Date,"
    "Response Overdue Days,Review Due Date,Review Overdue Days,Declined,Cancelled,Recommendation,"
    "Comments On Submission"
)
_ATTACHMENT = {"content-disposition": "attachment; filename=file"}


class OjsStandIn(StandIn):
    system, prefix, user = "ojs", "/index.php/bees", "editor"

    def __init__(self):
        self.sessions, self.version = set(), "3.4.0.10"
        super().__init__()

    def revise(self, paper, data):
        paper.round += 1
        self.add_file(paper, data, "Bees revised.pdf")

    def attach(self, paper, reviewer, data, name, uploader=None):
        versions = {next(self.numbers): data}
        file = File(next(self.numbers), name, paper.round, versions, uploader=uploader or reviewer)
        paper.attachments.setdefault((paper.round, reviewer), []).append(file)

    def refusal(self, status=200):
        return answer({"status": False, "content": "You don't currently have access."}, status)

    def respond(self, call):
        session = (call.headers["cookie"] or "").removeprefix("OJSSID=")
        if call.path == "login":
            session = f"s{next(self.numbers)}"
            page = (
                f'<meta name="generator" content="Open Journal Systems {self.version}">'
                f'<input type="hidden" name="csrfToken" value="c{session}">'
            )
            return 200, {"set-cookie": f"OJSSID={session}; path=/"}, page.encode()
        if call.path == "login/signIn":
            wanted = {"csrfToken": f"c{session}", "username": self.user, "password": self.secret}
            if call.form != wanted:
                return 200, {}, b"Invalid username or password."
            self.sessions.add(session)
            return 302, {"location": f"{self.url}/submissions"}, b""
        forged = call.method != "GET" and call.headers["x-csrf-token"] != f"c{session}"
        if session in self.sessions and not forged:
            return self._signed_in(call)
        if call.path.startswith("api/"):
            return answer({"error": "api.403.unauthorized", "errorMessage": "Not allowed."}, 403)
        return self.refusal() if "$$$" in call.path else (302, {"location": "login"}, b"")

    def _signed_in(self, call):
        query = call.query
        if call.path == "user/profile":
            account = json.dumps({"id": 2, "roles": [16 if self.manager else 4096]})
            return 200, {}, f"<script>pkp.currentUser = {account};</script>".encode()
        if call.path == "api/v1/_submissions":
            papers = [paper for paper in self.papers.values() if not paper.decided]
            page = papers[int(query["offset"]) :][: min(100, int(query["count"]))]
            return answer({"itemsMax": len(papers), "items": [*map(self._paper, page)]})
        if call.path == "stats/reports/report":
            return 200, _ATTACHMENT, self._report()
        if call.path.endswith("download-file"):
            self.downloads += 1
            file = self._file(query["submissionId"], query["submissionFileId"])
            return 200, _ATTACHMENT, file.versions[int(query["fileId"])]
        if call.path.endswith("editor-review-attachments-grid/fetch-grid"):
            paper = self.papers[int(query["submissionId"])]
            files = paper.attachments.get([*paper.reviews][int(query["reviewId"])], [])
            links = (f'<a href="download-file?submissionFileId={file.id}&x">' for file in files)
            return answer({"status": True, "content": "".join(links)})
        if found := re.fullmatch(r"api/v1/submissions/(\d+)", call.path):
            return answer(self._paper(self.papers[int(found[1])]))
        if found := re.fullmatch(r"api/v1/submissions/(\d+)/files", call.path):
            number = int(query["reviewRoundIds"]) % 100
            files = [file for file in self.papers[int(found[1])].files if file.round == number]
            return answer({"itemsMax": len(files), "items": [*map(self._item, files)]})
        if found := re.fullmatch(r"api/v1/submissions/(\d+)/files/(\d+)", call.path):
            file = self._file(*found.groups())
            if call.headers["x-http-method-override"] == "PUT":
                self.replace(None, call.form["file"], file)
                file.name = call.form["name[en]"].decode()
                self.uploads += 1
            return answer(self._item(file))
        return 404, {}, b"<h1>404 Not Found</h1>"

    def _file(self, paper, number):
        paper = self.papers[int(paper)]
        files = chain(paper.files, *paper.attachments.values())
        return next(file for file in files if file.id == int(number))

    def _item(self, file):
        return {
            "id": file.id,
            "fileId": file.version,
            "name": {"fr_CA": "", "en": file.name},
            "path": f"journals/1/articles/6b3b8e.{'docx' if file.data[:2] == b'PK' else 'pdf'}",
            "genreIsSupplementary": file.supplement,
            "genreIsDependent": False,
            "uploaderUserName": file.uploader,
        }

    def _paper(self, paper):
        return {
            "id": paper.id,
            "dateLastActivity": str(paper.changed),
            "publications": [{"fullTitle": {"en": paper.title}}],
            "reviewRounds": [
                {"id": paper.id * 100 + n, "round": n} for n in range(1, paper.round + 1)
            ],
            "reviewAssignments": [
                {"id": at, "round": n, "roundId": paper.id * 100 + n, "statusId": 7 if text else 5}
                for at, ((n, _), text) in enumerate(paper.reviews.items())
            ],
        }

    def _report(self):
        sheet = io.StringIO()
        writer = csv.DictWriter(sheet, _REPORT.split(","))
        writer.writeheader()
        for paper in self.papers.values():
            for (number, name), text in paper.reviews.items():
                every_round = (t for (_, who), t in paper.reviews.items() if who == name and t)
                writer.writerow(
                    {"Stage": "Review", "Round": number, "Submission Title": paper.title}
                    | {"Submission ID": paper.id, "Reviewer": name, "Given Name": name.title()}
                    | {"Family Name": "Sample", "Email": f"{name}@example.org"}
                    | {"Date Completed": "2027-01-04 12:00:00" if text else ""}
                    | {"Declined": "No", "Cancelled": "No"}
                    | {"Comments On Submission": "; ".join(f"<p>{t}</p>" for t in every_round)}
                )
        return sheet.getvalue().encode("utf-8-sig")


STAND_INS = {"hotcrp": HotCrpStandIn, "ojs": OjsStandIn}
