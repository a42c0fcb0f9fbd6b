"""The lab's web server, which is for one person at this machine.

Every address begins with a secret, so no other program or site can make a request that is obeyed.
"""

import json
import os
import secrets
import socket
from collections.abc import Awaitable, Callable
from threading import Thread
from time import sleep
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dossim.lab.controller import NUMBER, SCREENS, Controller, Sent
from dossim.lab.edition import Library, examples, title_of
from dossim.lab.pages import MEDIA_TYPES, assets, render
from reports.words.changes import changes_phrase
from simulator.errors import DossimError, InputError, quoted
from simulator.rules.files import load_rules
from simulator.rules.options import Rules

MOST_BYTES = 100_000  # In a request.
POLL_SECONDS = 0.5  # The longest that a page waits for news of its panel.
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
}


class Guard:
    """Refuses any request that lacks the secret, comes from another site, or is too large."""

    def __init__(self, app: ASGIApp, secret: str, port: int) -> None:
        self.app, self.secret = app, secret.encode()
        self.hosts = [f"{name}:{port}" for name in ("127.0.0.1", "localhost")]

    def refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host"), headers.get("content-length", "0")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The lab answers only its own pages, on this machine.", 403)
        first = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(first.encode(errors="replace"), self.secret):
            return PlainTextResponse("Open the whole address that the lab printed.", 403)
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MOST_BYTES:
            return PlainTextResponse(f"A request must say its size: {MOST_BYTES:,} at most.", 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self.refusal(scope) or self.app)(scope, receive, with_headers)


def page_response(html: str, status: int = 200) -> Response:
    return HTMLResponse(html, status, {"Content-Security-Policy": POLICY})


def explained(request: Request, error: Exception) -> Response:
    """Give a refusal as JSON to a script, and as text to a person."""
    status = 400 if isinstance(error, InputError) else 500
    if request.method == "POST" or "/live/" in request.url.path:
        reason = error.reason if isinstance(error, InputError) and not error.file else str(error)
        return JSONResponse({"error": reason}, status)
    return PlainTextResponse(str(error), status)


def posted(handle: Callable[[Request, Sent], object]) -> Callable[[Request], Awaitable[Response]]:
    """Make an endpoint that takes JSON and returns it, and does its work in a thread."""

    async def endpoint(request: Request) -> Response:
        try:
            values = dict(json.loads(await request.body()))
            json.dumps(values, ensure_ascii=False).encode()  # It may hold half a character.
        except (ValueError, TypeError, RecursionError):
            raise InputError("The request is not a JSON object that can be saved.") from None
        return JSONResponse(await run_in_threadpool(handle, request, Sent(values)))

    return endpoint


def application(library: Library, secret: str, port: int, first_screen: str) -> ASGIApp:
    root = f"/{secret}"

    controllers: dict[str, Controller] = {}

    def controller_of(request: Request) -> Controller:
        name = request.path_params["edition"]
        return controllers.get(name) or controllers.setdefault(
            name, Controller(library.edition(name))
        )

    def home(_: Request) -> Response:
        official = Rules()
        offered = {name: load_rules(path) for name, path in examples().items()}
        about = {
            name: rules.about or f"With {changes_phrase(official, rules, brief=True)}."
            for name, rules in offered.items()
        }
        editions = {
            address_of(root, name, first_screen): (title_of(path), path)
            for name, path in library.paths().items()
        }
        context = {"editions": editions, "examples": offered, "about": about}
        return page_response(render("home.html", home=library.home, **context))

    def create(_: Request, sent: Sent) -> object:
        example = examples().get("".join(sent.texts("path")))
        return {"go": address_of(root, library.create(example or Rules()), first_screen)}

    def asset(request: Request) -> Response:
        if (name := request.path_params["name"]) not in assets():
            raise InputError(f"There is no file {quoted(name)}.")
        return Response(assets()[name], media_type=MEDIA_TYPES[name.partition(".")[2]])

    def screen(request: Request) -> Response:
        if (name := request.path_params["screen"]) not in SCREENS:
            raise InputError(f"There is no screen {quoted(name)}.")
        return page_response(controller_of(request).screen(name, request.query_params))

    def live(request: Request) -> Response:
        """Say how a panel stands, as soon as that is news or else after a moment."""
        controller, query = controller_of(request), Sent(request.query_params)
        subject, seen = controller.subject(), query.read("seen", NUMBER)
        news: dict[str, object] = {"version": subject.version.number, "view": str(subject.key)}
        news["fault"] = controller.edition.fault
        if not (job := controller.job(request.path_params["panel"], subject)):
            sleep(POLL_SECONDS * bool(seen))
            return JSONResponse(news | {"stamp": 1, "status": "", "done": True})
        job.wait(seen, POLL_SECONDS)
        with job.changed:
            news |= {"stamp": job.stamp, "status": job.status, "done": job.is_done}
            if job.stamp != seen:
                news |= {"html": job.html, "error": job.error}
        return JSONResponse(news)

    def document(request: Request) -> Response:
        number, name = request.path_params["version"], request.path_params["name"]
        media_type = "text/csv" if name.endswith(".csv") else "text/html"
        return Response(controller_of(request).document(number, name), media_type=media_type)

    def act(request: Request, sent: Sent) -> object:
        controller_of(request).act(request.path_params["action"], sent)
        return {"version": controller_of(request).edition.current.number}

    def play(request: Request, sent: Sent) -> object:
        return {"frames": controller_of(request).play(request.path_params["action"], sent)}

    routes = [
        Route("/", home),
        Route("/do/create", posted(create), methods=["POST"]),
        Route("/assets/{name}", asset),
        Route("/editions/{edition}/{screen}", screen),
        Route("/editions/{edition}/live/{panel}", live),
        Route("/editions/{edition}/documents/{version:int}/{name:path}", document),
        Route("/editions/{edition}/do/{action}", posted(act), methods=["POST"]),
        Route("/editions/{edition}/game/{action}", posted(play), methods=["POST"]),
    ]
    app = Starlette(
        routes=[Mount(root, routes=routes)], exception_handlers={DossimError: explained}
    )
    return Guard(app, secret, port)


def address_of(root: str, edition: str | None, screen: str) -> str:
    return f"{root}/editions/{quote(edition, errors='replace')}/{screen}" if edition else f"{root}/"


def start(file: str | None, screen: str, port: int) -> str:
    """Start a lab, which runs until the process ends. Return the address of its first screen."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Choose another, or leave "
            "out --port to have a free one chosen."
        ) from None
    library, secret, port = Library(), secrets.token_urlsafe(16), listener.getsockname()[1]
    edition = library.open(file) if file else None
    app = application(library, secret, port, screen)
    config = uvicorn.Config(app, lifespan="off", ws="none", log_level="error", proxy_headers=False)
    # Outside the main thread, uvicorn leaves the signals to the command.
    Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
    return f"http://127.0.0.1:{port}{address_of(f'/{secret}', edition, screen)}"
