"""The routes, and the statuses that errors get."""

import json
import math
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import anyio
from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, Field

from .. import __version__
from ..accounts.analysis import CorpusAnalyser
from ..accounts.campaigns.search import find_campaigns
from ..accounts.posts import Post, check_readable
from ..documents import Document
from ..errors import BusyError, LusrError, TooLargeError, WeightsError
from ..examination import with_overlaps
from ..examine import Examiner
from ..match.support import SupportSet
from .access import Gate
from .requests import (
    AccountsRequest,
    ChangesRequest,
    CorpusRequest,
    ExamineRequest,
    MatchRequest,
    ScoreRequest,
    ShareRequest,
    SomeBatch,
    described,
    documents_of,
    read_request,
)

Turn = Callable[[Callable[[], bool]], AbstractContextManager[object]]
"""Waits until the work may run. It gets a function that tells whether the client is still there."""


class Results(BaseModel):
    results: list[dict[str, Any]] = Field(description="The rows that `--json` prints, in its order.")
    models: dict[str, str] = Field(description="The revision of each model that gave them.")


class AccountResults(Results):
    summary: dict[str, Any] = Field(description="The rates, the flags, and how many chance alone would give.")
    campaigns: list[dict[str, Any]] = Field(description="Each campaign's accounts, with the evidence for its links.")


class Failure(BaseModel):
    detail: str = Field(description="The cause.")


class Health(BaseModel):
    status: str
    version: str


_FAILURES = {
    400: "The form is damaged.",
    401: "The password is missing or wrong.",
    413: "The request is too large.",
    415: "The body is neither JSON nor a form.",
    422: "A field is wrong.",
    429: "The queue is full, or too many wrong passwords are being tried.",
}


def create_api(
    examiner: Examiner,
    gate: Gate | None = None,
    turn: Turn = lambda _: nullcontext(),
) -> FastAPI:
    """An ASGI app. Work runs inside `turn`."""
    api = FastAPIOffline(
        title="LUSR",
        version=__version__,
        description="A flag is not proof. A document that cannot be read gets a row with a `reason`.",
        openapi_url="/v1/openapi.json",
        docs_url="/v1/docs",
        redoc_url=None,
        static_url="/v1/static",
        swagger_ui_parameters={"validatorUrl": None},
    )
    api.add_exception_handler(LusrError, _refusal)

    def route(
        path: str, kind: type[SomeBatch], reply: type[Results] = Results
    ) -> Callable[[Callable[[SomeBatch, list[Document]], Results]], None]:
        def add(work: Callable[[SomeBatch, list[Document]], Results]) -> None:
            async def endpoint(request: Request) -> Response:
                if gate:
                    await gate.check(request)
                try:
                    batch, files = await read_request(request, kind)
                    return await _while_wanted(request, turn, lambda: work(batch, documents_of(batch, files)))
                finally:
                    await request.close()

            api.post(
                path,
                name=work.__name__,
                description=work.__doc__,
                response_model=reply,
                responses={status: {"model": Failure, "description": cause} for status, cause in _FAILURES.items()},
                dependencies=[Depends(HTTPBearer(auto_error=False))] if gate else [],
                openapi_extra=described(kind),
            )(endpoint)

        return add

    def sets(support: dict[str, list[str]]) -> list[SupportSet]:
        return [examiner.matcher.build_support(name, known) for name, known in support.items()]

    @route("/v1/score", ScoreRequest)
    def score(batch: ScoreRequest, documents: list[Document]) -> Results:
        """Say whether each text reads as machine-written."""
        detector, rate = examiner.detector, batch.false_alarm_rate
        found = detector.score_many(documents, false_alarm_rate=rate, prompt=batch.prompt)
        return _results(found, detector=detector.weights_hash)

    @route("/v1/match", MatchRequest)
    def match(batch: MatchRequest, documents: list[Document]) -> Results:
        """Say which set of known texts each text most resembles."""
        found = examiner.matcher.match_many(documents, sets(batch.support))
        return _results(found, style=examiner.matcher.weights_hash)

    @route("/v1/changes", ChangesRequest)
    def changes(batch: ChangesRequest, documents: list[Document]) -> Results:
        """Mark the sentences between which the style changes."""
        detector = examiner.change_detector
        found = detector.detect_many(documents, false_alarm_rate=batch.false_alarm_rate)
        return _results(found, changes=detector.weights_hash)

    @route("/v1/examine", ExamineRequest)
    def examine(batch: ExamineRequest, documents: list[Document]) -> Results:
        """Report everything that is known about each text, and the passages that the texts share."""
        found = examiner.examine_many(
            documents,
            support=sets(batch.support) if batch.support else None,
            known=batch.known or None,
            prompt=batch.prompt,
            false_alarm_rate=batch.false_alarm_rate,
        )
        models = {"detector": examiner.detector.weights_hash, "changes": examiner.change_detector.weights_hash}
        models |= {"style": examiner.matcher.weights_hash} if batch.support else {}
        models |= {"baseline": examiner.writer_baseline.calibration.hash} if batch.known else {}
        return _results(with_overlaps(list(found)), **models)

    def scored(
        batch: CorpusRequest, documents: list[Document], column: str | None
    ) -> tuple[CorpusAnalyser, list[Post], list[Post]]:
        analyser = CorpusAnalyser.of(examiner.detector, examiner.weights)
        posts = list(analyser.score(documents, [column] if column else []))
        check_readable(posts)
        return analyser, posts, list(analyser.score(batch.reference))

    @route("/v1/accounts", AccountsRequest, AccountResults)
    def accounts(batch: AccountsRequest, documents: list[Document]) -> Results:
        """Say which authors' texts, taken together, read as machine-written, and which accounts are linked."""
        analyser, posts, reference = scored(batch, documents, batch.date_column)
        options = batch.model_dump(include={"false_alarm_rate", "false_discovery_rate", "date_column"})
        found, linked = analyser.accounts(posts, reference=reference, **options), find_campaigns(documents)
        rows = _results(found.with_campaigns(linked.numbers).accounts, detector=examiner.detector.weights_hash)
        return AccountResults(**dict(rows), summary=found.to_dict(), campaigns=linked.to_dict()["campaigns"])

    @route("/v1/share", ShareRequest)
    def share(batch: ShareRequest, documents: list[Document]) -> Results:
        """Estimate the share of the texts that is generated."""
        analyser, posts, reference = scored(batch, documents, batch.by)
        return _results(analyser.shares(posts, batch.by, reference), detector=examiner.detector.weights_hash)

    @route("/v1/drafts", ScoreRequest)
    def drafts(batch: ScoreRequest, documents: list[Document]) -> Results:
        """Say what the last text kept, reworded and added. Give the versions oldest first; files follow texts."""
        found = examiner.examine_drafts(documents, prompt=batch.prompt, false_alarm_rate=batch.false_alarm_rate)
        return _results([found.drafts], detector=examiner.detector.weights_hash)

    @api.get("/health")
    async def health() -> Health:
        """Answers at once, with no password, while the models load or work."""
        return Health(status="ok", version=__version__)

    return api


def _results(found: Iterable[Any], **models: str) -> Results:
    return Results(results=[each.to_dict() for each in found], models=models)


async def _while_wanted(request: Request, turn: Turn, work: Callable[[], Results]) -> Response:
    gone = threading.Event()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()

    def run() -> Response:
        try:
            with turn(lambda: not gone.is_set()):
                return Response(json.dumps(dict(work()), allow_nan=False), media_type="application/json")
        except LusrError as error:
            return _refusal(request, error)
        except Exception:
            if gone.is_set():  # the turn stops work that no one waits for
                return Response(status_code=408)
            raise

    async with anyio.create_task_group() as group:
        group.start_soon(watch)
        # The queue bounds the threads. A limit here would hide waiting jobs from it.
        response = await anyio.to_thread.run_sync(run, limiter=anyio.CapacityLimiter(math.inf))
        group.cancel_scope.cancel()
    return response


def _refusal(_: Request, error: Exception) -> Response:
    status = 429 if isinstance(error, BusyError) else 413 if isinstance(error, TooLargeError) else 422
    return JSONResponse({"detail": str(error)}, 503 if isinstance(error, WeightsError) else status)
