"""Monty under limits. A program pauses whenever it calls one of the host's functions."""

import os
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pydantic_monty as monty

from webenv_agents.errors import ProgramError
from webenv_agents.sandbox.program import Program
from webenv_agents.sandbox.rewriting import PRELUDE, rewrite
from webenv_agents.sharing import once

SECONDS = 5.0
MEGABYTES = 256
MOST_CALLS = 5_000
_NO_FILES = "PermissionError: a program has no files."
_NO_EVAL = "A program cannot run text as code."
_FORBIDDEN = {"open": _NO_FILES, "eval": _NO_EVAL, "exec": _NO_EVAL}
_LONGEST_MESSAGE = 1_000
_LONGEST_ARGUMENT = 200
_MOST_FRAMES = 6


@dataclass(frozen=True)
class Call:
    """A call of a host function. Send its value back, or an exception for the program to raise."""

    name: str
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    def __str__(self) -> str:
        arguments = [*map(repr, self.args), *(f"{name}={value!r}" for name, value in self.kwargs.items())]
        return f"{self.name}({', '.join(each[:_LONGEST_ARGUMENT] for each in arguments)})"


Running = Generator[Call, Any, Any]


@dataclass
class Interpreter:
    """Later programs see what earlier ones defined. A copy goes its own way, since the state is only bytes."""

    host_functions: Sequence[str] = ()
    now: datetime | None = None
    """What the program takes for the present. By default the real one."""
    _state: bytes | None = None
    _feeds: int = 0
    _programs: tuple[tuple[str, Program, Mapping[int, int]], ...] = ()
    """For tracebacks: Monty's name for each program so far, and where its lines came from."""

    def check(self, program: Program, known: Sequence[str] = ()) -> None:
        """Raises `ProgramError` if the program uses a name that neither it nor the interpreter has."""
        names = {name: line for name, line in program.free_names().items() if name not in known}
        probes = "".join(f"try: {name}\nexcept NameError: _missing.append({name!r})\n" for name in names)
        with self._session() as session:
            missing = session.feed_run(f"_missing = []\n{probes}_missing")
        faults = {name: f"NameError: name {name!r} is not defined" for name in missing}
        faults |= {name: reason for name, reason in _FORBIDDEN.items() if name in names}
        if faults:
            raise ProgramError(
                "\n".join(f"{program.quote(names[n])}\n{faults[n]}" for n in sorted(faults, key=names.__getitem__))
            )

    def compute(self, program: Program | None, expression: str) -> Any:
        """As `run`, for code that calls no host function."""
        try:
            call = next(self.run(program, expression))
        except StopIteration as finished:
            return finished.value
        raise ProgramError(f"{call.name}() can only be called inside a function.")

    def run(self, program: Program | None, expression: str) -> Running:
        """Run the program, and return the expression's value. Closing the generator ends it, whatever it catches."""
        rewritten = rewrite(program.tree) if program else None
        with self._session() as session:
            try:
                code = f"{rewritten.code if rewritten else ''}\n{expression}"
                self._feeds += 1
                if program and rewritten:
                    self._programs += ((f"<python-input-{self._feeds}>", program, rewritten.origins),)
                value = yield from _calls(session, code)
            except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                # After a limit, the heap cannot be trusted: the state stays as it was before this run.
                if not isinstance(error.exception(), TimeoutError | MemoryError):
                    self._state = session.dump()
                raise ProgramError(self._traceback(error)) from None
            self._state = session.dump()
            return value

    @contextmanager
    def _session(self) -> Iterator[monty.MontySession]:
        limits = monty.ResourceLimits(
            max_feed_duration_secs=SECONDS, max_memory=MEGABYTES * 2**20, max_suspensions=MOST_CALLS
        )
        policy = monty.OSPolicy(datetime=self.now or "system", sleep="zero")
        try:
            with _pool().checkout(limits=limits, os_policy=policy) as session:
                if self._state:
                    session.load_session(self._state)
                else:
                    stubs = (f"def {name}(*a, **k): return _host({name!r}, a, k)" for name in self.host_functions)
                    session.feed_run("\n".join([PRELUDE, *stubs]))
                yield session
        except monty.MontyError as error:
            raise ProgramError(f"The interpreter gave up on the program: {error}"[:_LONGEST_MESSAGE]) from None

    def _traceback(self, error: monty.MontyRuntimeError | monty.MontySyntaxError) -> str:
        """In the model's own lines, the innermost last."""
        programs = {name: (program, origins) for name, program, origins in self._programs}
        lines = []
        for frame in error.traceback():
            program, origins = programs.get(frame.filename, (None, {}))
            if program and frame.line in origins:
                lines.append(program.quote(origins[frame.line]))
        message = error.display("type-msg")[:_LONGEST_MESSAGE]
        if isinstance(error.exception(), TimeoutError):
            message = f"TimeoutError: the program was stopped after {SECONDS:g} seconds. Does a loop never end?"
        elif isinstance(error.exception(), MemoryError):
            message = f"MemoryError: the program needs more than {MEGABYTES} MB, or prints too much."
        elif "suspension" in message:
            message = f"The program was stopped after {MOST_CALLS:,} calls of subroutines. Does a loop never end?"
        return "\n".join([*list(dict.fromkeys(lines))[-_MOST_FRAMES:], message])


def started(running: Running) -> tuple[Running, Call | None]:
    return running, next(running, None)


def resumed(running: Running, result: Any) -> Call | None:
    try:
        return running.send(result)
    except StopIteration:
        return None


def _calls(session: monty.MontySession, code: str) -> Running:
    paused = session.feed_start(code, os=_modules(), print_callback=monty.CollectString())
    while not isinstance(paused, monty.MontyComplete):
        name = paused.function_name if isinstance(paused, monty.FunctionSnapshot) else None
        if name == "open":
            raise ProgramError(_NO_FILES)
        if name == "_host" and isinstance(paused, monty.FunctionSnapshot):
            result = yield Call(*paused.args)
            paused = paused.resume({"exception": result} if isinstance(result, Exception) else {"return_value": result})
        else:
            paused = paused.resume_auto()
    return paused.output


def _modules() -> monty.OSAccess:
    """A file system in memory, which holds only our stand-in for dateutil."""
    source = Path(__file__).with_name("relativedelta.py").read_text("utf-8")
    package = monty.MemoryFile("/dateutil/__init__.py", "import dateutil.relativedelta")
    return monty.OSAccess([package, monty.MemoryFile("/dateutil/relativedelta.py", source)])


def _pool() -> monty.Monty:
    pool, owner = _started_pool()
    if owner != os.getpid():  # Monty's threads are gone, and even a new pool would wait for them for ever.
        raise RuntimeError("Programs cannot run in a fork of a process that has run some. Start it with spawn.")
    return pool


@once
def _started_pool() -> tuple[monty.Monty, int]:
    """One for the process, whose workers end with it. A paused program holds a worker, so there may be many."""
    # By the processor's clock, a busy machine does not turn a right program into a wrong one.
    is_linux = sys.platform == "linux"
    pool = monty.Monty(max_processes=1024, execution_clock="cpu" if is_linux else "wall", request_timeout=300)
    return pool.__enter__(), os.getpid()
