"""The commands that serve episodes: `webenv serve`, `mcp` and `play`."""

import math
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer
from typer import Argument, Option

from webenv.api import IDLE_SECONDS, MAX_OPEN
from webenv.cli import flags
from webenv.errors import UsageError, install_hint

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from webenv.api.play import Browsing
    from webenv.api.server.episode_server import EpisodeServer
    from webenv.api.server.training_source import TrainingSource
    from webenv.run import Plan, Resources, RunFolder
    from webenv.run.runner import OnResult

_DEFAULT_PORT = 8700


def _port(help: str) -> object:
    return Option(min=0, max=65535, help=help)


def serve(
    *,
    port: Annotated[int | None, _port("The first port to use, by default 8700. 0 takes any free one.")] = None,
    api_port: Annotated[int | None, _port("The API's port. By default 8701, or it follows from --port.")] = None,
    host: Annotated[str, Option(help="The API's address. Any but loopback needs WEBENV_TOKEN.")] = "127.0.0.1",
    sites: Annotated[bool, Option(help="Serve the sites for browsing. With --out they are never served.")] = True,
    sites_host: Annotated[str, Option(help="The sites' address. They ask for no token.")] = "127.0.0.1",
    max_open: Annotated[int, Option(min=1, max=1000, help="The most episodes that may be open at once.")] = MAX_OPEN,
    idle_seconds: Annotated[float, flags.amount("Seconds before an idle episode is ended.", min=0.1)] = IDLE_SECONDS,
    quit_after: Annotated[float | None, Option(min=1, help="Stop if no agent calls for this many seconds.")] = None,
    own_browser: Annotated[bool, Option("--own-browser", help="Give agents a proxy for their own browser.")] = False,
    proxy_port: Annotated[int, _port("The port of the proxy of --own-browser. 0 takes any free one.")] = 0,
    out: Annotated[Path | None, Option(help="Serve each episode once, into this run folder, and then stop.")] = None,
    episodes: flags.EpisodeFlags,
    agent: flags.AgentName = "remote",
    model: flags.ModelName = None,
    reference: Annotated[bool, Option("--reference", help="The agent knows the solutions: never rank it.")] = False,
    options: flags.OptionFlags,
    limits: flags.LimitFlags,
    record: flags.RecordFlags,
    junit: flags.Junit = None,
    min_success: flags.MinSuccess = 0,
) -> None:
    """Serve the sites for your own browser, and the episode API for agents elsewhere."""
    from webenv.api.play import listen
    from webenv.api.server.access import token_for
    from webenv.api.server.run_source import for_own_browser
    from webenv.api.server.training_source import TrainingSource
    from webenv.cli.terminal import print_summary, run_with_progress
    from webenv.run import Resources, RunFolder, make_plan

    for_a_run = (episodes.seeds, episodes.trials > 1, limits.max_repeats, limits.max_unparsable, record.prices)
    if out is None and any((*for_a_run, model, reference, junit, min_success)):
        raise UsageError("Those flags are for a run, which needs a folder. Give --out DIR.")
    if own_browser:
        record = replace(record, screenshots=False, reference_steps=False)
    arguments = {"model": model} if model else {}
    settings = flags.build_settings(episodes, options.read(), limits, record, agent=agent, agent_args=arguments)
    token = token_for(host)
    sites = sites and out is None
    api_flag = "--port" if api_port is None and not sites else "--api-port"
    if api_port is None:
        api_port = _DEFAULT_PORT + 1 if port is None else port + 1 if sites and 0 < port < 65535 else port
    sites_port = _DEFAULT_PORT if port is None else port
    with ExitStack() as stack:
        service = _Service(
            sites=stack.enter_context(listen(sites_port, sites_host)) if sites else None,
            api=stack.enter_context(listen(api_port, host, api_flag)),
            proxy=stack.enter_context(listen(proxy_port, host, "--proxy-port")) if own_browser else None,
            token=token,
            max_open=max_open,
            idle_seconds=idle_seconds,
            quit_after=quit_after or math.inf,
        )
        if out is None:
            source = TrainingSource(settings.tasks, settings.suite, settings.world_seed, settings.options, own_browser)
            return service.train(source)
        plan = for_own_browser(make_plan(settings, "own-browser")) if own_browser else make_plan(settings, "api")
        plan = replace(plan, record=plan.record | {"reference": reference})
        with run_with_progress(plan, RunFolder(out), Resources(), service.run) as interrupted:
            status = print_summary(RunFolder(out), junit, min_success, [job.key for job in plan.jobs])
    raise typer.Exit(interrupted or status)


@dataclass(frozen=True, kw_only=True)
class _Service:
    """The open ports of `webenv serve`, and how it serves on them."""

    api: socket.socket
    sites: socket.socket | None
    proxy: socket.socket | None
    token: str | None
    max_open: int
    idle_seconds: float
    quit_after: float

    def train(self, source: "TrainingSource") -> None:
        """Serve endless episodes, and the sites if they have a port."""
        from webenv._support.processes import handling, terminate
        from webenv.api.server.episode_server import EpisodeServer

        browsing = self._browsing(self.sites, source.world_seed) if self.sites else None
        with handling(signal.SIGTERM, terminate), EpisodeServer(source, self.max_open, self.idle_seconds) as server:
            self._serve(server, "endless episodes", browsing)

    def run(self, plan: "Plan", folder: "RunFolder", resources: "Resources", on_result: "OnResult") -> None:
        """Serve the episodes that the folder still lacks."""
        from webenv.api.server.run_source import RunSource, serving_run

        if left_out := plan.record.get("left_out"):
            print(f"Left out, as graded on more than the answer and the database: {left_out}.")
        source = RunSource(plan, folder, on_result, resources.retries)
        if source.waiting:
            with serving_run(source, self.max_open, self.idle_seconds) as server:
                self._serve(server, f"{source.waiting} to serve", None)

    def _browsing(self, listener: socket.socket, world_seed: int) -> "Browsing":
        from webenv import registry
        from webenv.api.play import Browsing, port_of
        from webenv.site import find_site

        if port_of(listener) in [port_of(other) for other in (self.api, self.proxy) if other]:
            raise UsageError("The sites need a port of their own. Choose another with --port.")
        # A site without a store is only the pages of external tasks, which mean nothing outside an episode.
        sites = [site for site in map(find_site, registry.site_names()) if site.store]
        browsing = Browsing(sites, world_seed, port_of(listener))
        for site in sites:
            print(f"{site.name}: {browsing.hosts.outward(site.url)}")
        return browsing

    def _serve(self, server: "EpisodeServer", supply: str, browsing: "Browsing | None") -> None:
        from webenv.api.play import port_of, serve, url_of
        from webenv.api.server.app import Api
        from webenv.api.server.proxy import WorldProxy

        api = Api(server, self.token, port_of(self.proxy) if self.proxy else 0, self.quit_after)
        apps: dict[socket.socket, ASGIApp] = {self.api: api}
        if self.proxy:
            apps[self.proxy] = WorldProxy(server)
        print(f"Episode API: {url_of(self.api)} ({supply}; the spec is at /openapi.json)", flush=True)
        if self.sites and browsing:
            apps[self.sites] = browsing
            print(f"Open {browsing.url} for links and a test login. Ctrl-C stops the server.", flush=True)
        serve(apps, until=api.may_stop)


def mcp(
    *,
    out: Annotated[Path | None, Option(help="The run folder, resumed if it exists.")] = None,
    episodes: flags.EpisodeFlags,
    agent: flags.AgentName = "mcp",
    model: flags.ModelName = None,
    options: flags.OptionFlags,
    limits: flags.LimitFlags,
    record: flags.RecordFlags,
) -> None:
    """Let an MCP client take tasks over stdio, and record them as a run."""
    if find_spec("mcp") is None:
        raise UsageError(f"This needs the MCP SDK: {install_hint('mcp')}.")
    if out is None:
        raise UsageError("Give --out DIR for the run, and --suite NAME or --task ID.")
    from webenv.api.mcp.server import serve_tools
    from webenv.api.mcp.tools import Tools
    from webenv.api.server.run_source import RunSource, serving_run
    from webenv.cli.terminal import print_summary, run_with_progress
    from webenv.results.report import write_report
    from webenv.run import Job, Resources, Result, RunFolder, make_plan
    from webenv.run.errors import EpisodeAborted

    def serve_client(plan: "Plan", folder: RunFolder, resources: Resources, on_result: "OnResult") -> None:
        def report(job: Job, result: Result) -> None:
            write_report(folder)  # Each time, since a client that is done may kill its server.
            with suppress(OSError):  # The client may have stopped reading stderr.
                on_result(job, result)

        write_report(folder)
        with serving_run(RunSource(plan, folder, report), max_open=1, idle_seconds=math.inf) as server:
            serve_tools(Tools(server), wire)
            server.close(EpisodeAborted("out_of_budget", "The client hung up."))

    arguments = {"model": model} if model else {}
    settings = flags.build_settings(episodes, options.read(), limits, record, agent=agent, agent_args=arguments)
    with (
        _reserved_stdout() as wire,
        run_with_progress(make_plan(settings, "mcp"), RunFolder(out), Resources(), serve_client) as interrupted,
    ):
        print_summary(RunFolder(out), None, 0)
    raise typer.Exit(interrupted)  # To a client, any other status would mean that the server crashed.


@contextmanager
def _reserved_stdout() -> Iterator[TextIO]:
    """Keep stdout for the protocol. What else is printed, as by a user's template on import, goes to stderr."""
    wire = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n", closefd=False)
    os.dup2(2, 1)
    try:
        yield wire
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os.dup2(wire.fileno(), 1)


def play(
    task: Annotated[str | None, Argument(help="A template's id, or my.py:template.")] = None,
    named: Annotated[str | None, Option("--task", help="The same, as `webenv run` takes it.")] = None,
    seed: Annotated[int, Option(min=0, help="The instance's seed, as in a run's --seeds.")] = 0,
    port: Annotated[int, _port("A port on loopback. 0 takes any free one.")] = _DEFAULT_PORT,
    world_seed: flags.WorldSeed = 0,
) -> None:
    """Do a task in your own browser, and be graded."""
    from webenv import registry
    from webenv.api.play import Play, listen, port_of, serve
    from webenv.grading import Verdict
    from webenv.task.instance import instantiate

    if (task is None) == (named is None):
        raise UsageError("Name one task, as in `webenv play shift.5`.")
    template = registry.template(task or named or "")
    with listen(port) as listener:
        game = Play(instantiate(template, seed, world_seed), port_of(listener))
        print(f"Goal: {game.goal}\nOpen {game.url} to start, and finish there. Ctrl-C gives up.", flush=True)
        serve({listener: game}, until=lambda: game.ending is not None)
    if not isinstance(game.ending, Verdict):
        raise game.ending or typer.Exit(1)
    print(game.ending.explain())
    raise typer.Exit(0 if game.ending.success else 1)
