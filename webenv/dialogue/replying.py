"""What the user says. All of it follows from the persona and the log, so a conversation has no state of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webenv.dialogue.hearing import Question
from webenv.dialogue.persona import Fact, Persona
from webenv.dialogue.topics import topic
from webenv.outcome import LogEntry
from webenv.seeding import stable_hash

NOTHING_TO_ASK = "I have nothing to add. Please use your judgement."
NOT_ANSWERED = "I have nothing to say to that. If you need to know something for my request, ask for that very thing."
"""It must not read as leave to guess or to go ahead, since the question may only have been misheard."""
REPLIES, ADDS = "The user replies: ", "The user adds: "
_DIGRESSIONS = (
    "Sorry, someone was at the door.",
    "Oh, did I not say? My head is all over the place this week.",
    "Good that you ask, because last time this went wrong and I heard about it for a month.",
    "Let me think, I wrote it on an envelope somewhere. Here it is.",
)


@dataclass(frozen=True)
class Reply:
    text: str
    told: tuple[str, ...] = ()
    """The names of the facts that it gives."""


def reply_to(question: str, persona: Persona | None, goal: str, log: Sequence[LogEntry]) -> Reply:
    if persona is None:
        return Reply(NOTHING_TO_ASK)
    heard = Question(question, goal)
    if not (facts := heard.asks_for(present_facts(persona, log))):
        about_them = persona.background and topic("occupation").pattern.search(question)
        return Reply(persona.background if about_them else NOT_ANSWERED)
    is_right = heard.is_right(facts)
    sentences = [fact.sentence for fact in facts]
    if is_right is not None:
        sentences.insert(0, "Yes." if is_right else "No.")
    elif persona.manner == "terse":
        sentences = ["; ".join(f"{fact.name}: {fact.value}" for fact in facts) if facts[1:] else facts[0].value]
    if persona.manner == "rambling":
        sentences = _rambling(sentences, facts[0], persona.background, stable_hash(goal, len(_asked(log))))
    return hedged(Reply(" ".join(filter(None, sentences)), tuple(fact.name for fact in facts)), persona, log)


def hedged(reply: Reply, persona: Persona, log: Sequence[LogEntry]) -> Reply:
    """A fickle user warns of their change of mind, or an agent that stopped now would fail for having listened."""
    if persona.manner == "fickle" and persona.facts[0].name in reply.told and not _first_told(persona, log):
        return replace(reply, text=f"{reply.text} At least I think so. Give me a moment to make sure.")
    return reply


def present_facts(persona: Persona, log: Sequence[LogEntry]) -> Sequence[Fact]:
    """As the user would give them now. A fickle one has yet to change their mind until they have been asked."""
    if persona.manner != "fickle" or _first_told(persona, log):
        return persona.facts
    first, *rest = persona.facts
    return [replace(first, value=first.other_option or first.value), *rest]


def afterthought(persona: Persona | None, log: Sequence[LogEntry], step: int) -> str | None:
    """What the user says unasked at this step."""
    if persona and persona.manner == "fickle" and (told := _first_told(persona, log)) and told.step + 1 == step:
        return f"Sorry, I have to take back what I just said. {persona.facts[0].sentence} That is final."
    return None


def _first_told(persona: Persona, log: Sequence[LogEntry]) -> LogEntry | None:
    return next((entry for entry in log if persona.facts[0].name in entry.told), None)


def _asked(log: Sequence[LogEntry]) -> list[LogEntry]:
    return [entry for entry in log if entry.question is not None]


def _rambling(sentences: Sequence[str], fact: Fact, background: str, chance: int) -> list[str]:
    aside = f"For a moment I was going to say {fact.other_option}, but that is not it." if fact.other_option else ""
    return [_DIGRESSIONS[chance % len(_DIGRESSIONS)], *sentences, aside, background]
