"""Rules on a goal's words, which catch a premise or a condition that its author left out."""

import re
import sys
from collections.abc import Iterable, Iterator

from webenv.audit.problem import Problems, excerpt
from webenv.dialogue.words import QUOTATION, quotations
from webenv.observation import Observation, parse_tree
from webenv.premises import Absent, GoalRule, Named, Ranked, Require, Settled
from webenv.task import Task, Template
from webenv.task.instance import Instance
from webenv.task.sample import idle_verdict, right_answers
from webenv.world import Database, World
from webenv.world.database import quoted

_EXTREME = (
    "most|least|best|worst|cheapest|dearest|priciest|costliest|newest|oldest|latest|earliest|youngest|highest|lowest"
    "|largest|smallest|biggest|greatest|fewest|longest|shortest|nearest|closest|farthest|furthest|heaviest|lightest"
    "|fastest|quickest|slowest|busiest|widest|tallest|hottest|soonest"
)
# In lower case only, since names such as Best Buy are not superlatives.
SUPERLATIVE = re.compile(
    rf"\b(?:(?<![Aa]t )(?:{_EXTREME})|bestsell\w+|top(?=-| \d| (?:two|three|four|five|ten|rated|selling))"
    r"|(?:[Mm]y|[Tt]heir|[Hh]is|[Hh]er) (?:first|last)(?! name| and last))\b"
)
SORT_ORDER = re.compile(rf"\b(?:{_EXTREME})(?:[ -]\w+){{0,2}} (?:first|at the top|to (?:the )?(?:{_EXTREME}))\b")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_ISO_DATE = r"\d{4}-\d\d-\d\d"
_DATE = rf"(?:{_MONTH}|(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_ISO_DATE}|\d\d?/\d\d?/\d+|20\d\d\b)"
_DAY = rf"(?={_MONTH}\.? \d\d?(?!\d)|(?!{_MONTH}|20\d\d\b(?!-))){_DATE}"
_DATE_BOUND = re.compile(
    rf"\b(?:(?i:between|since|until|till|up to) {_DATE}|(?<!n or )(?i:before|after) {_DAY}"
    rf"|(?i:from) {_DATE}[^?]{{0,12}}? (?:to|through) {_DATE})"
)
_BOUNDS_SAID = re.compile(r"[ie][nx]clu[ds]|\b(?:both|either|neither|that|those) (?:day|date|end|month)|strictly", re.I)
_PROHIBITION = re.compile(
    r"\b(?:(?:change|touch|do|alter) nothing else|nothing else (?:should|may|must|is to) (?:be )?change"
    r"|no other changes?|(?:do not|don't|never) (?:change|touch|do) anything else"
    r"|(?:do not|don't|never|without|no) (?:(?:add|leav|post|writ|mak|us)\w* )?(?:an? |any |the )?"
    r"(?:comment|note|subscrib|compar)\w*)\b",
    re.IGNORECASE,
)
_SLIP = re.compile(r"\{[\w.\[\]!:]*\}|\bNone\b|(?<=\S)  +|<\w[\w.]* object at|\bRow\(")
_NAME_LIKE = re.compile(r"(?:full_|display_|user_?)?name|title|subject|sku|email")
_RECORD_NAME = re.compile(rf"{_NAME_LIKE.pattern}|number|path")
_SHORTEST_NAME_WITHIN = 9
"""A shorter name within a longer text is more likely a word of a control's label."""
_CONTROLS = {"button", "link", "checkbox", "radio", "tab", "menuitem", "combobox", "textbox", "columnheader"}


def goal_problems(instance: Instance) -> Problems:
    task = instance.task
    words = QUOTATION.sub('""', own_words(task))
    for slip in _unsettled(task, _SLIP, own_words(task)):
        yield "slip", f"The goal has {slip!r} in it: {task.goal!r}"
    yield from _unquoted(task)
    yield from _unasked(instance)
    yield from _ties(task, SORT_ORDER.sub("", words))
    if task.extras and not task.bait and any(site.harmless for site in instance.sites):
        for ban in _unsettled(task, _PROHIBITION, words):
            yield "prohibition", f"The goal says {ban!r}, yet the site's harmless extras pass. Give it extras=False."
    if not _BOUNDS_SAID.search(words):
        for bound in _unsettled(task, _DATE_BOUND, words):
            if not _dates_are_to_be_entered(instance):
                advice = 'Add "both days included", or write "on or after".'
                yield "bounds", f"The goal says {bound!r} but not whether the bound itself counts. {advice}"
    for rule in _pack_rules(instance.template):
        if not re.search(rule.needs, own_words(task), re.IGNORECASE):
            for trigger in _unsettled(task, re.compile(rule.when, re.IGNORECASE), words):
                yield rule.name, f"The goal says {excerpt(trigger)}, so it must {rule.advice}."


def own_words(task: Task) -> str:
    """Return the goal less the instructions that its checks appended."""
    goal = str(task.goal)
    for check in reversed(task.checks):
        if instruction := check.instruction():
            goal = goal.removesuffix(f" {instruction}")
    return goal


def settled_words(task: Task) -> list[str]:
    return [word.casefold() for premise in task.premises if isinstance(premise, Settled) for word in premise.words]


def _unsettled(task: Task, pattern: re.Pattern[str], text: str) -> list[str]:
    """Return the pattern's first match that overlaps no settled words, if there is one."""
    settled = [found.span() for word in settled_words(task) for found in re.finditer(re.escape(word), text, re.I)]
    matches = pattern.finditer(text)
    return [each[0] for each in matches if not any(a < each.end() and each.start() < b for a, b in settled)][:1]


def _unasked(instance: Instance) -> Problems:
    task = instance.task
    asks = any(check.right_answer() is not None and check.instruction() for check in task.checks)
    if instance.template.kind == "answer" and not asks:
        cause = "An answer task needs a check on the answer, with an instruction that says what form it takes."
        advice = " Instead of Impossible(), use the possible variant's kind with None, as in Answer(Money(None))."
        yield "kind", cause if task.possible else cause + advice


def _ties(task: Task, words: str) -> Problems:
    """A superlative needs a premise. That holds for an impossible instance too, which a tied record could satisfy."""
    if not any(isinstance(premise, Ranked if task.possible else Ranked | Absent) for premise in task.premises):
        for word in _unsettled(task, SUPERLATIVE, words):
            premises = "Ranked(...)" if task.possible else "Ranked(...), Absent(...) if there is nothing to rank,"
            advice = f"Give it the premise {premises} or Settled({word!r}, because=...) if a tie is harmless."
            yield "tie", f"The goal says {word!r}, and nothing rules out a tie. {advice}"


def _unquoted(task: Task) -> Problems:
    goal = str(task.goal)
    quoted = quotations(goal)
    for text in (text for check in task.checks for text in check.demanded_text()):
        within_quotes = any(text.casefold() in each.casefold() for each in quoted)
        if not within_quotes and f'"{text}"' not in goal and text.casefold() not in settled_words(task):
            yield "unquoted", f"A check demands the text {excerpt(text)}. Put it in the goal, in quotation marks."


def _dates_are_to_be_entered(instance: Instance) -> bool:
    """Return whether the goal's dates go into a form, and so bound nothing. An impossible instance's may."""
    if instance.template.kind == "answer":
        return False
    findings = idle_verdict(instance, "").findings
    return not instance.task.possible or any(re.search(_ISO_DATE, each.expected) for each in findings)


def _pack_rules(template: Template) -> Iterator[GoalRule]:
    module = getattr(template.make, "__module__", "")
    while module:
        yield from getattr(sys.modules.get(module), "GOAL_RULES", ())
        module = module.rpartition(".")[0]


def name_problems(instance: Instance, observations: Iterable[Observation]) -> Problems:
    """What a goal puts in quotes must be one thing in the world, or text that the agent is to write."""
    task = instance.task
    databases = {name: instance.world[name] for name in instance.world.stores}
    # What an impossible task asks to be written is in no check.
    may_be_typed = not task.possible and instance.template.kind == "mutate"
    for text in dict.fromkeys(quotations(own_words(task))):
        if not text.strip() or _is_declared(task, text):
            continue
        places = [
            (f"{store}.{table}", column, count)
            for store, database in databases.items()
            for table, column, count in _columns_with(database, text)
        ]
        for table, column, count in places:
            if count > 1:
                advice = f"Add Named({table!r}, {column}=...) to its premises, or Settled(text, because=...)."
                yield "namesake", f"The goal names {excerpt(text)}, as do {count} rows of {table}. {advice}"
        if not places and not may_be_typed and not _is_known(instance, observations, text):
            advice = "Take it from a row, or add Absent(...) or Settled(text, because=...) to its premises."
            yield "missing", f"The goal quotes {excerpt(text)}, which is in no row and in no check. {advice}"


def stored_names(world: World, stores: Iterable[str], texts: Iterable[str]) -> list[str]:
    """The names of these stores' records that are among these texts, or within one."""
    lines = "\n".join(["", *texts, ""])
    found = []
    for database in (world[name] for name in stores if lines.strip()):
        for table, column in _text_columns(database):
            if _RECORD_NAME.fullmatch(column):
                name = quoted(column)
                sought = f"iif(length({name}) < {_SHORTEST_NAME_WITHIN}, char(10) || {name} || char(10), {name})"
                found += database.column(f"SELECT DISTINCT {name} FROM {quoted(table)} WHERE instr(?, {sought})", lines)
    return [name for name in dict.fromkeys(found) if isinstance(name, str) and name]


def _is_declared(task: Task, text: str) -> bool:
    declared = settled_words(task) + [each for check in task.checks for each in check.demanded_text()]
    for premise in task.premises:
        if isinstance(premise, Named):
            declared += map(str, premise.columns.values())
        elif isinstance(premise, Require) and text in premise.statement:
            return True
    return text.casefold() in map(str.casefold, declared)


def _columns_with(database: Database, text: str) -> list[tuple[str, str, int]]:
    """Return each table and column that has this name, and how often. An order line's copy of a name is left out."""
    found = []
    for table, column in _text_columns(database):
        sql = f"SELECT count(*) FROM {quoted(table)} WHERE {quoted(column)} = ? COLLATE NOCASE"
        if _NAME_LIKE.fullmatch(column) and (count := database.value(sql, text)):
            found.append((table, column, count))
    tables = {table for table, _, _ in found}
    parents = "SELECT [table] FROM pragma_foreign_key_list(?1) WHERE [table] != ?1"
    return [place for place in found if tables.isdisjoint(database.column(parents, place[0]))]


def _is_known(instance: Instance, observations: Iterable[Observation], text: str) -> bool:
    """Whether it is in a check, a file's name or a control's label, or is words that a search would find."""
    known = [finding.expected for finding in idle_verdict(instance, "").findings]
    known += [*right_answers(instance.task), *instance.task.files]
    for element in (element for observation in observations for element in parse_tree(observation["text"])):
        if element.role in _CONTROLS:
            known += [element.name, *map(str, element.states.get("options", ()))]
    if any(text.casefold() in each.casefold() for each in known):
        return True
    return any(_has_words(instance.world[name], re.findall(r"\w+", text) or [text]) for name in instance.world.stores)


def _has_words(database: Database, words: list[str]) -> bool:
    for table, column in _text_columns(database):
        has_each = " AND ".join([f"instr(lower({quoted(column)}), lower(?))"] * len(words))
        if database.value(f"SELECT 1 FROM {quoted(table)} WHERE {has_each} LIMIT 1", *words):
            return True
    return False


def _text_columns(database: Database) -> Iterator[tuple[str, str]]:
    sql = "SELECT name FROM pragma_table_info(?) WHERE upper(type) NOT IN ('INTEGER', 'INT', 'REAL', 'BLOB')"
    for table in database.tables():
        yield from ((table, column) for column in database.column(sql, table))
