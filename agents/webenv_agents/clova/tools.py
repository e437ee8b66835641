"""The tools as a program calls them, under the paper's names. prompts/clova.md tells the model of them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PIL import Image

from webenv import UsageError
from webenv.agent import ModelSetupError
from webenv_agents.clova import vision
from webenv_agents.clova.values import Held, Values, in_words
from webenv_agents.clova.vision import Region, Toolbox, ToolError
from webenv_agents.errors import ProgramError
from webenv_agents.pal.subroutines import outcome
from webenv_agents.sandbox import Call, run_program

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


class Tools:
    def __init__(self, toolbox: Toolbox, values: Values, ask_for_list: Callable[[str, int], str]) -> None:
        self._toolbox, self._values, self._ask_for_list = toolbox, values, ask_for_list

    def call(self, call: Call) -> Any:
        """The tool's value, or the exception that the program gets. A missing model is no fault of the program's."""
        try:
            return outcome(self, call)
        except ToolError as error:
            return ValueError(str(error))
        except UsageError as error:
            raise ModelSetupError(str(error)) from error

    def LOC(self, picture: Any, name: str) -> list[Held]:
        return self._values.hold_regions(self._toolbox.loc(self._values.image(picture), name))

    def FACEDET(self, picture: Any) -> list[Held]:
        return self._values.hold_regions(self._toolbox.facedet(self._values.image(picture)))

    def SEG(self, picture: Any, name: str = "") -> list[Held]:
        return self._values.hold_regions(self._toolbox.seg(self._values.image(picture), name))

    def VQA(self, picture: Any, question: str) -> str:
        return self._toolbox.vqa(self._values.image(picture), question)

    def SELECT(self, picture: Any, boxes: Any, description: str) -> list[Held]:
        return self._values.hold_regions(self._toolbox.select(*self._parts(picture, boxes), description))

    def CLASSIFY(self, picture: Any, boxes: Any, labels: list[str]) -> list[Held]:
        image = self._values.image(picture)
        regions = None if boxes is None else self._values.regions(image, boxes)
        return self._values.hold_regions(self._toolbox.classify(image, regions, labels))

    def REPLACE(self, picture: Any, boxes: Any, description: str) -> Held:
        return self._values.hold(self._toolbox.replace(*self._parts(picture, boxes), description))

    def COUNT(self, boxes: list[Any]) -> int:
        return vision.count(boxes)

    def CROP(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.crop(*self._parts(picture, boxes)))

    def CROP_LEFTOF(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.crop_left(*self._parts(picture, boxes)))

    def CROP_RIGHTOF(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.crop_right(*self._parts(picture, boxes)))

    def CROP_ABOVE(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.crop_above(*self._parts(picture, boxes)))

    def CROP_BELOW(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.crop_below(*self._parts(picture, boxes)))

    def TAG(self, picture: Any, boxes: Any) -> Held:
        image, regions = self._parts(picture, boxes)
        labels = [region.label for region in sorted(regions, key=lambda region: region.box) if region.label]
        return self._values.hold(vision.tag(image, regions), labels)

    def COLORPOP(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.colorpop(*self._parts(picture, boxes)))

    def BGBLUR(self, picture: Any, boxes: Any) -> Held:
        return self._values.hold(vision.bgblur(*self._parts(picture, boxes)))

    def EMOJI(self, picture: Any, boxes: Any, name: str) -> Held:
        return self._values.hold(vision.emoji(*self._parts(picture, boxes), name))

    def LIST(self, request: str, most: int = 20) -> list[str]:
        items = (_BULLET.sub("", line).strip() for line in self._ask_for_list(request, most).splitlines())
        return list(dict.fromkeys(filter(None, items)))[:most]

    def EVAL(self, expression: str, **variables: Any) -> Any:
        """In a sandbox of its own, which has no tools."""
        lines = [*(f"{name} = {value!r}" for name, value in variables.items()), f"return ({expression.strip()})"]
        try:
            return run_program("import datetime\ndef solution():\n" + "".join(f"    {line}\n" for line in lines))
        except ProgramError as error:
            raise ToolError(f"Cannot evaluate {in_words(expression)}: {str(error).splitlines()[-1]}") from None

    def RESULT(self, value: Any = None) -> Any:
        return value

    def _parts(self, picture: Any, boxes: Any) -> tuple[Image.Image, Sequence[Region]]:
        image = self._values.image(picture)
        return image, self._values.regions(image, boxes)


TOOLS = tuple(name for name in vars(Tools) if name.isupper())
