"""Open Journal Systems 3.4. It gives files and reviews only to a signed-in user, not to a token."""

import html
import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tellmark.connect.base import Remote, RemoteFile, RemoteSubmission, read_export
from tellmark.connect.errors import FileChanged, Interrupted, Refused
from tellmark.inputs.values import Batch

if TYPE_CHECKING:
    from tellmark.connect.web import Reply

_PAGE = 100
_QUEUED, _REVIEW_STAGE, _REVIEW_FILE = 1, 3, 4
_ADMINISTRATOR, _MANAGER = 1, 16
_HANDED_IN = (7, 8, 9)
"""An assignment's statuses: received, confirmed and thanked."""
_DOWNLOAD = "$$$call$$$/api/file/file-api/download-file"
_ATTACHMENTS = "$$$call$$$/grid/files/attachment/editor-review-attachments-grid/fetch-grid"


class Ojs(Remote):
    title = "OJS"
    secret_name = "password"
    needs_user = True
    example = "https://journals.example.org/index.php/bees"
    how_to_sign_in = "Use the OJS user name and password of a journal manager or journal editor."
    who_sees_it = (
        "The copy becomes a revision of the round's review file, so the same reviewers get it, and "
        "so do the submission's editors and assistants. The original stays among its revisions, "
        "where a reviewer who guesses its address can still get it."
    )
    what_is_withheld = (
        "OJS 3.4 does not hand over the answers in a review form that are for editors only; "
        "if your forms have any, paste those yourself."
    )

    @staticmethod
    def home(url: str) -> str:
        if journal := re.match(r".*/index\.php/[^/]+", url):
            return journal[0]
        return re.sub(r"(?<!/)/(index|submissions|workflow|login|about|issue)(/.*)?$", "", url)

    def sign_in(self) -> str:
        web, user = self._web, self._credentials.user
        web.forget_session()
        form = web.call("GET", "login")
        page = form.body.decode(errors="replace")
        version = re.search(r'content="Open Journal Systems (\d+\.\d+)', page)
        if version and version[1] != "3.4":
            raise _not_tried(version[1])
        if re.fullmatch(rf"{re.escape(web.site.url)}/[\w@]+/login", form.moved_to):
            raise _not_tried("3.5 or later")  # which puts the language into each address
        if not (token := re.search(r'name="csrfToken" value="(\w+)"', page)):
            raise web.unexpected(self.title, form)
        web.headers["x-csrf-token"] = token[1]
        fields = {"csrfToken": token[1], "username": user, "password": self._credentials.secret}
        web.call("POST", "login/signIn", data=fields)
        profile = web.call("GET", "user/profile").body
        if not (account := re.search(rb"pkp\.currentUser = (\{.*?\});", profile)):
            raise Interrupted(
                "OJS did not accept that user name and password; check them in a browser and "
                "connect again. A sign-in with a captcha or a second step cannot be used."
            )
        with web.expecting(self.title):
            if not {_ADMINISTRATOR, _MANAGER} & set(json.loads(account[1])["roles"]):
                raise Interrupted(f"{user} does not manage that journal. {self.how_to_sign_in}")
        return user

    def submissions(self) -> list[RemoteSubmission]:
        found: dict[int, Any] = {}
        query = {"status[]": _QUEUED, "stageIds[]": _REVIEW_STAGE, "count": _PAGE}
        oldest_first = {"orderBy": "dateSubmitted", "orderDirection": "ASC"}
        offset, total = 0, 1
        with self._web.expecting(self.title):
            # Unlike `submissions`, this listing has the rounds and the assignments.
            while offset < total:
                page = self._api("_submissions", params=query | oldest_first | {"offset": offset})
                before = len(found)
                found |= {int(item["id"]): item for item in page["items"]}
                offset, total = offset + len(page["items"]), int(page["itemsMax"])
                if len(found) == before:
                    break
            if len(found) < total:
                raise Interrupted(
                    f"OJS listed only {len(found):,} of its {total:,} submissions; sync again."
                )
            self._round_ids: dict[str, int] = {}
            return [self._submission(item) for item in found.values() if item["reviewRounds"]]

    def _submission(self, item: Any) -> RemoteSubmission:
        name = str(int(item["id"]))
        latest = max(item["reviewRounds"], key=lambda each: each["round"])
        self._round_ids[name] = int(latest["id"])
        asked = [each for each in item["reviewAssignments"] if each["roundId"] == latest["id"]]
        title = _in_any_language(item["publications"][-1]["fullTitle"])
        return RemoteSubmission(
            name,
            html.unescape(re.sub(r"</?(b|i|u|su[bp])>", "", title)),
            int(latest["round"]),
            stamp=f"{latest['id']} {item['dateLastActivity']}",
            reviewers=len(asked),
            reviewed=sum(each["statusId"] in _HANDED_IN for each in asked),
        )

    def files(self, submission: RemoteSubmission) -> list[RemoteFile]:
        query = {"fileStages": _REVIEW_FILE, "reviewRoundIds": self._round_ids[submission.id]}
        with self._web.expecting(self.title):
            return [
                _file(submission.id, item)
                for item in self._api(f"submissions/{submission.id}/files", params=query)["items"]
                if not (item["genreIsSupplementary"] or item["genreIsDependent"])
            ]

    def download(self, file: RemoteFile) -> bytes:
        query = {"submissionId": file.submission, "submissionFileId": file.id}
        reply = self._get_file(
            _DOWNLOAD, query | {"stageId": str(_REVIEW_STAGE), "fileId": file.version}
        )
        if not reply:
            raise Refused("OJS refused to hand it over; check that this account can download it.")
        return reply.body

    def replace(self, file: RemoteFile, data: bytes) -> RemoteFile:
        """As a revision of the same file, which keeps every reviewer's right to it."""
        path = f"submissions/{file.submission}/files/{file.id}"
        stage = {"stageId": _REVIEW_STAGE}
        with self._web.expecting(self.title):
            there = self._api(path, params=stage)
            if str(there["fileId"]) != file.version:
                raise FileChanged
            revised = self._api(
                path,
                "POST",
                params=stage,
                headers={"x-http-method-override": "PUT"},  # PHP reads files only from a POST
                data={f"name[{locale}]": name for locale, name in there["name"].items() if name},
                files={"file": (f"copy{_suffix(there)}", data)},
            )
            if str(revised["fileId"]) == file.version:
                raise Refused("OJS did not take the file; it may be over the site's size limit.")
            return replace(file, version=str(revised["fileId"]))

    def reviews(self) -> Batch:
        report = self._get_file("stats/reports/report", {"pluginName": "ReviewReportPlugin"})
        if not report:
            raise Refused(
                "OJS refused its Review Report; check that this account can download it under "
                "Statistics, Reports."
            )
        has_rows = b"\n" in report.body.strip()
        return read_export("OJS Review Report.csv", report.body) if has_rows else Batch([])

    def attachments(self, submission: str, round_: int) -> list[tuple[RemoteFile, str]]:
        """The API does not list them, so their ids are read from the editor's page."""
        stage, found = {"stageId": _REVIEW_STAGE}, []
        with self._web.expecting(self.title):
            for review in self._api(f"submissions/{submission}")["reviewAssignments"]:
                if review["round"] != round_ or review["statusId"] not in _HANDED_IN:
                    continue
                query = stage | {"submissionId": submission, "reviewId": review["id"]}
                page = self._web.call("GET", _ATTACHMENTS, params=query).json
                if not page["status"]:
                    raise Refused("OJS refused to list its reviews' attachments.")
                numbers = re.findall(r"download-file\?submissionFileId=(\d+)", page["content"])
                for number in dict.fromkeys(numbers):
                    item = self._api(f"submissions/{submission}/files/{number}", params=stage)
                    found.append((_file(submission, item), str(item["uploaderUserName"])))
        return found

    def _get_file(self, path: str, query: dict[str, str]) -> "Reply | None":
        """None for a refusal, which OJS sends with status 200 or as a redirect."""
        reply = self._web.call("GET", path, params=query)
        if not _is_file(reply) and self._renewed_session():
            reply = self._web.call("GET", path, params=query)
        return reply if _is_file(reply) else None

    def _api(self, path: str, method: str = "GET", **options: Any) -> Any:
        reply = self._web.call(method, f"api/v1/{path}", **options)
        if reply.status in (401, 403) and self._renewed_session():
            reply = self._web.call(method, f"api/v1/{path}", **options)
        answer = reply.json
        if isinstance(answer, dict) and (reply.status != 200 or "error" in answer):
            said = str(answer.get("errorMessage") or answer.get("error") or answer)
            raise Refused(f"OJS refused: “{said[:200]}”.")
        if reply.status in (413, 500):
            raise Refused(f"OJS could not handle it (status {reply.status}); try again later.")
        if reply.status != 200 or answer is None:
            raise self._web.unexpected(self.title, reply)
        return answer

    def _renewed_session(self) -> bool:
        """Signs in again if the session has ended."""
        if ended := self._web.call("GET", "user/profile").status != 200:
            self.sign_in()
        return ended


def _not_tried(version: str) -> Interrupted:
    return Interrupted(
        f"That journal runs OJS {version}, and Tellmark connects only to 3.4; "
        "download its files and its Review Report by hand."
    )


def _is_file(reply: "Reply") -> bool:
    return reply.status == 200 and "attachment" in reply.headers.get("content-disposition", "")


def _in_any_language(texts: dict[str, str]) -> str:
    return next(filter(None, texts.values()), "")


def _suffix(item: Any) -> str:
    found = re.search(r"\.\w+$", item["path"], re.ASCII)
    return found[0].lower() if found else ""


def _file(submission: str, item: Any) -> RemoteFile:
    name, suffix = _in_any_language(item["name"]), _suffix(item)
    # Editors may rename a file and leave out its ending.
    name = name if name.lower().endswith(suffix) else name + suffix
    return RemoteFile(submission, str(int(item["id"])), name, str(item["fileId"]))
