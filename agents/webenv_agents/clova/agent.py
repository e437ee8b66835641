"""CLOVA in the browser: its programs have `pal`'s subroutines, and the page's pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, ClassVar, Unpack

from PIL import Image

from webenv import UsageError, actions
from webenv.agent import ModelSetupError, Practice, Turn
from webenv.observation import Observation
from webenv.results.formatting import counted
from webenv_agents.clova.inference import Amendment, Inference, instructions
from webenv_agents.clova.learning import Learner, Outcome
from webenv_agents.clova.memory import Part
from webenv_agents.clova.page_pictures import PagePicture, pictures_on
from webenv_agents.clova.settings import ClovaOptions, Settings
from webenv_agents.clova.values import Held, Values
from webenv_agents.clova.vision import ToolError
from webenv_agents.consulting import Consultant
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.pal.reactive import Reactive
from webenv_agents.pal.subroutines import SUBROUTINES, perform, present
from webenv_agents.react import ReactAgent
from webenv_agents.sandbox import Call
from webenv_agents.turns import combined


class ClovaAgent:
    options: ClassVar[Mapping[str, object]] = {"pictures": True}

    def __init__(
        self, *, learning: bool = False, do_steps: int = 8, docs: str | None = None, **options: Unpack[ClovaOptions]
    ) -> None:
        if do_steps < 1:
            raise UsageError("do_steps must be at least 1.")
        self._settings = Settings("browser", learning, **options)
        self._new_stage = partial(_BrowserStage, self._settings, docs, do_steps)
        self._first = _Player(self._settings, self._new_stage(), Amendment())

    @property
    def last_turn(self) -> Turn | None:
        return self._first.last_turn

    @property
    def learnt_from_test(self) -> bool:
        return self._settings.remembered().learnt_from_test

    def act(self, observation: Observation) -> str:
        return self._first.act(observation)

    def learn(self, practice: Practice) -> None:
        def retry(amendment: Amendment) -> Outcome:
            player = _Player(self._settings, self._new_stage(), amendment)
            return player.attempt, practice.retry(player)

        Learner(self._settings, practice, retry, practice.visit).learn(self._first.attempt)


class _Player:
    """The agent of one attempt."""

    def __init__(self, settings: Settings, stage: "_BrowserStage", amendment: Amendment) -> None:
        inference = Inference(settings, stage, amendment)
        self._stage, self.attempt, self._actions = stage, inference.attempt, inference.run()
        self.last_turn: Turn | None = None

    def act(self, observation: Observation) -> str:
        if "pictures" not in observation:
            raise ModelSetupError("clova needs the page's pictures. Make the env with pictures=True.")
        stage, attempt, told = self._stage, self.attempt, len(self.attempt.steps)
        stage.browser.show(observation)
        try:
            if action := next(self._actions, None):
                return action
            stage.browser.thought = attempt.error or "The program has finished."
            return str(actions.Stop(attempt.answer))
        finally:
            turn = combined(stage.turns, stage.browser.thought)
            details = {**turn.details, **({} if self.last_turn else attempt.origin()), **attempt.details(told)}
            self.last_turn = replace(turn, details=details)
            stage.turns.clear()


class _BrowserStage:
    subroutines: Sequence[str] = (*SUBROUTINES, "page_pictures", "goal_pictures")

    def __init__(self, settings: Settings, docs: str | None, do_steps: int) -> None:
        dialogue = ReactAgent(notes=0, prompts=str(settings.folder or ""), **settings.model_options).dialogue
        self.browser, self._consultant = Browser(), Consultant(docs, settings.retriever, settings.folder)
        self._reactive = Reactive(self.browser, dialogue, self._consultant, do_steps)
        self._instructions = instructions(settings, impossible_hint=True, action_help=actions.help_text())
        self.turns = self._reactive.turns
        self._held: dict[tuple[str, int], list[Held]] = {}

    @property
    def goal(self) -> str:
        return self.browser.page.goal_text()

    @property
    def now(self) -> datetime | None:
        return present(self.browser)

    def ask(self, part: Part, notes: str) -> tuple[str, bool]:
        observation = self.browser.page.observation
        passages, details = self._consultant.notes_on(observation)
        count = len(observation["goal_images"])
        goal = self.goal + (f"\nThe goal has {counted(count, 'picture')}." if count else "")
        return self._reactive.ask(self._instructions[part], "", f"{notes}\n\n{passages}".strip(), details, goal=goal)

    def perform(self, call: Call, values: Values) -> Steps[Any]:
        if call.name in SUBROUTINES:
            return (yield from perform(call, self.browser, self._reactive))
        page = self.browser.page
        key = call.name, page.number if call.name == "page_pictures" else 0
        try:
            if key not in self._held and call.name == "page_pictures":
                self._held[key] = [values.hold(each.image) | self._place(each) for each in pictures_on(page)]
            elif key not in self._held:
                self._held[key] = [values.hold(Image.fromarray(each)) for each in page.observation["goal_images"]]
        except ToolError as error:
            return ValueError(str(error))
        return self._held[key]

    def _place(self, picture: PagePicture) -> Held:
        element, link = (each and self.browser.page.handle(each) for each in (picture.element, picture.link))
        return {"element": element, "link": link, "text": picture.label}
