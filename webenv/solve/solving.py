"""One method's attempt at one problem, as a record."""

from dataclasses import asdict, dataclass

from webenv.agent import ModelError, ModelSetupError
from webenv.method import Answer, Method
from webenv.run.storage import FORMAT
from webenv.solve.problems import Problem
from webenv.solve.scoring import is_right


@dataclass(frozen=True)
class Solved:
    problem: Problem
    answer: Answer
    model_failed: bool = False
    """The endpoint gave no reply, which says nothing of the method."""

    @property
    def correct(self) -> bool | None:
        if self.model_failed or not self.problem.targets:
            return None
        return any(is_right(self.answer.text, target) for target in self.problem.targets)

    def record(self) -> dict[str, object]:
        answer = asdict(self.answer)
        given = {"answer": answer.pop("text"), "correct": self.correct, "model_failed": self.model_failed}
        return {"format": FORMAT, **asdict(self.problem), **given, **answer}


def attempt(method: Method, problem: Problem) -> Solved:
    """Raises `ModelSetupError` if no other problem would fare better."""
    try:
        answer: object = method.solve(problem.question)
    except ModelSetupError:
        raise
    except ModelError as error:
        return Solved(problem, Answer("", error=str(error)), model_failed=True)
    if not isinstance(answer, Answer):
        answer = Answer("" if answer is None else str(answer))
    return Solved(problem, answer)
