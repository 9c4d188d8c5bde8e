"""HotCRP, through its API and a chair's token."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tellmark.connect.base import Remote, RemoteFile, RemoteSubmission
from tellmark.connect.errors import FileChanged, Interrupted, Refused
from tellmark.files import digest
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.systems.hotcrp import hotcrp_json
from tellmark.inputs.values import Batch

if TYPE_CHECKING:
    from tellmark.connect.web import Reply

# Unless it is told not to, the API overrides a chair's own conflicts.
_SUBMITTED = {"q": "", "t": "s", "forceShow": 0}
_ADMINISTERED = {"q": "NOT conflict:me", "t": "admin"}
_NOT_OURS = (
    "You have a conflict with it or someone else administers it, so it was left alone; "
    "a chair who administers it can sync it."
)


class HotCrp(Remote):
    title = "HotCRP"
    secret_name = "token"
    needs_user = False
    example = "https://conf2027.hotcrp.com"
    how_to_sign_in = (
        "Sign in to HotCRP as a chair, and add an API token under Account settings, Developer."
    )
    who_sees_it = (
        "HotCRP holds one PDF for each paper. Its authors can download the marked copy, and so can "
        "every committee member who may see the paper."
    )

    @staticmethod
    def home(url: str) -> str:
        pages = r"u/\d+|api|paper|review|search|settings|profile|signin|index\.php"
        return re.sub(rf"(?<!/)/({pages})(/.*)?$", "", url)

    def sign_in(self) -> str:
        if not re.fullmatch(r"[!-~]+", token := self._credentials.secret.strip()):
            raise Interrupted("The token has a space or an unusual character; copy it again.")
        self._web.headers["authorization"] = f"bearer {token}"
        with self._web.expecting(self.title):
            account = self._api("GET", "whoami", params={"roles": 1})
            # Anyone else's upload would be announced by mail.
            if not {"chair", "sysadmin"} & set(account.get("roles", ())):
                raise Interrupted(f"That token is not a chair's. {self.how_to_sign_in}")
            return str(account["email"])

    def submissions(self) -> list[RemoteSubmission]:
        with self._web.expecting(self.title):
            ours = set(self._api("GET", "search", params=_ADMINISTERED)["ids"])
            reviewers = Counter(review["pid"] for review in self._reviews)
            reviewed = Counter(review["pid"] for review in self._reviews if not review.get("draft"))
            papers = self._api("GET", "papers", params=_SUBMITTED)["papers"]
            self._versions = {str(int(paper["pid"])): _version(paper) for paper in papers}
            return [
                RemoteSubmission(
                    str(number),
                    str(paper.get("title", "")),
                    round=None,
                    stamp="",
                    reviewers=reviewers[number],
                    reviewed=reviewed[number],
                    open=paper["status"] == "submitted",
                    problem="" if number in ours else _NOT_OURS,
                )
                for paper in papers
                for number in [int(paper["pid"])]
            ]

    def files(self, submission: RemoteSubmission) -> list[RemoteFile]:
        number, version = submission.id, self._versions[submission.id]
        return [RemoteFile(number, number, f"paper{number}.pdf", version)] if version else []

    def download(self, file: RemoteFile) -> bytes:
        query = {"p": file.submission, "dt": "submission", "hash": file.version}
        reply = self._web.call("GET", "api/document", params=query)
        if reply.status != 200 or "json" in reply.headers.get("content-type", ""):
            self._answer(reply)
        if file.version.startswith("sha2-") and file.version != f"sha2-{digest(reply.body)}":
            raise Refused("It did not arrive whole; sync again.")
        return reply.body

    def replace(self, file: RemoteFile, data: bytes) -> RemoteFile:
        with self._web.expecting(self.title):
            paper = self._api("GET", "paper", params={"p": file.submission})["paper"]
            if _version(paper) != file.version:
                raise FileChanged
            change = {
                "submission": {"content_file": "upload"},
                "if_unmodified_since": paper.get("modified_at", 1),
            }

            def post(**query: int) -> Any:
                return self._api(
                    "POST",
                    "paper",
                    params={"p": file.submission, "notify": 0, **query},
                    data={"json": json.dumps(change)},
                    files={"upload": (file.name, data, "application/pdf")},
                )

            # Saving a paper can do more, such as make it a draft if it lacks a required field.
            if post(dry_run=1)["change_list"] != ["submission"]:
                raise Refused(
                    "HotCRP would change more than its PDF, so it was left alone; "
                    "open the submission there and put right what it reports."
                )
            return replace(file, version=_version(post()["paper"]))

    def reviews(self) -> Batch:
        export = hotcrp_json(self._reviews, self.title)
        return Batch(export.reviews if export else [])

    @cached_property
    def _reviews(self) -> list[Any]:
        with self._web.expecting(self.title):
            return list(self._api("GET", "reviews", params=_SUBMITTED)["reviews"])

    def _api(self, method: str, path: str, **options: Any) -> Any:
        return self._answer(self._web.call(method, f"api/{path}", **options))

    def _answer(self, reply: "Reply") -> Any:
        answer = reply.json
        if reply.status == 401:
            raise Interrupted(
                "HotCRP does not accept the token, which may have expired; make a new one and "
                "connect again."
            )
        if reply.status in (413, 500):
            raise Refused(f"HotCRP could not handle it (status {reply.status}); try again later.")
        if not isinstance(answer, dict) or "ok" not in answer:
            raise self._web.unexpected(self.title, reply)
        if answer.get("conflict"):
            raise FileChanged
        if not answer["ok"]:
            messages = (str(each.get("message", "")) for each in answer.get("message_list", ()))
            said = plain_text(re.sub(r"^<\d>", "", next(filter(None, messages), "no reason given")))
            raise Refused(f"HotCRP refused: “{said[:200]}”.")
        return answer


def _version(paper: Any) -> str:
    return str((paper.get("submission") or {}).get("hash", ""))
