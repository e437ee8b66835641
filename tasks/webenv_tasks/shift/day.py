"""The make-up of a day: how many mails of each sort come, and in which deliveries."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil

from webenv.task import EXPERT, Redraw, Template
from webenv_tasks.shift import changes, duties, requests, rules
from webenv_tasks.shift.ledger import Letter, Request, Want
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.pool import Deck
from webenv_tasks.shift.recaps import open_recaps

Move = Callable[[Office], bool]
"""Writes one mail, or returns False if the day so far gives it nothing to write about."""
Weighted = Sequence[tuple[Move, float]]

SIGN_OFF = "That is all for today"
"""The subject of the last mail."""
_FIRST_DELIVERY = 3
_DELIVERY = 5
"""How many errands arrive together."""
_MOST_CHANGES = 8
_CHANNELS_ANNOUNCED_IN = (3, 7, 11)
"""The deliveries. There are two channels, and a third try for one that an errand was in the way of."""
_LAST_UNCOMMENTED = 3
_COMMENTED_MORE = 0.05
_MOST_COMMENTED = 0.6
"""The share of new due dates that a comment overtakes grows with each delivery, up to this."""
_ERRANDS_PER_RECAP = 16
_TRIES_IN_A_TRIAL = 40
_CHANGES: Weighted = (
    (changes.adjust, 6),
    (changes.sweep, 6),
    (changes.decide, 4),
    (changes.correct, 3),
    (changes.withdraw, 2),
    (changes.retarget, 2),
    (changes.reinstate, 2),
    (changes.go_back, 1),
)
_INSTRUCTIONS: Weighted = (
    (rules.set_rule, 3.5),
    (rules.end_rule, 2),
    (duties.ask_for_label, 2.5),
    (duties.ask_for_copies, 1.5),
    (duties.ask_to_confirm, 1.2),
    (duties.ask_to_pass_on, 0.5),
    (duties.end_duty, 1.5),
)


def write_day(office: Office, size: int, pool: Sequence[Template]) -> list[list[Letter]]:
    """The day's mail, by delivery. The longer the day has gone on, the more of it is about earlier errands."""
    experts, others = ([each for each in pool if (EXPERT in each.tags) == wanted] for wanted in (True, False))
    decks = [Deck(templates, office.drawer, office.rng, rounds=3) for templates in (others, experts)]
    recaps = size // _ERRANDS_PER_RECAP
    sizes = _delivery_sizes(size - recaps)
    deliveries = []
    for number, errands in enumerate(sizes):
        start = len(office.letters)
        is_last = number == len(sizes) - 1
        new_errands = _errands(decks, may_wait=not is_last)
        moves = [new_errands] * (errands - 1)
        moves += [_CHANGES] * min(_MOST_CHANGES, 1 + round(number**0.85))
        moves += [_INSTRUCTIONS] * (0 if is_last else 1 + (number > 1) + (number > 5))
        moves += [((_chat, 2), (changes.muse, 3), (requests.for_another, 2))] * (1 + (number > 1))
        moves += [((duties.announce_channel, 1),)] * (number in _CHANNELS_ANNOUNCED_IN)
        office.begin_delivery()
        wanted = {request: office.ledger.want(request) for request in office.ledger.entries}
        # A delivery begins with an errand, so the last one has an errand that stopping early leaves undone.
        _make(office, new_errands, is_needed=True)
        for options in office.rng.sample(moves, len(moves)):
            _make(office, options, is_needed=options is new_errands)
        _comment(office, wanted, number)
        if is_last:
            _end_day(office, recaps, new_errands)
        deliveries.append(office.letters[start:])
    return deliveries


def write_plain_day(office: Office, pool: Sequence[Template]) -> list[list[Letter]]:
    """One delivery, with an errand of each template that fits."""
    deck = Deck(pool, office.drawer, office.rng, rounds=1, tries=_TRIES_IN_A_TRIAL)
    while requests.from_template(office, deck, may_wait=False):
        pass
    _sign_off(office)
    return [office.letters]


def _delivery_sizes(errands: int) -> list[int]:
    rest = max(0, errands - _FIRST_DELIVERY)
    count = ceil(rest / _DELIVERY)
    return [errands - rest, *(rest * (each + 1) // count - rest * each // count for each in range(count))]


def _errands(decks: Sequence[Deck], may_wait: bool) -> Weighted:
    ordinary, expert = (partial(requests.from_template, deck=deck, may_wait=may_wait) for deck in decks)
    routine = partial(requests.routine, may_wait=may_wait)
    return ((ordinary, 32), (expert, 18), (routine, 34), (requests.follower, 13), (requests.handed_over, 3))


def _make(office: Office, options: Weighted, is_needed: bool) -> None:
    """Make one of the moves that can be made."""
    left = list(options)
    while left:
        (chosen,) = office.rng.choices(left, [weight for _, weight in left])
        if chosen[0](office):
            return
        left.remove(chosen)
    if is_needed:
        raise Redraw("no further errand fits")


def _comment(office: Office, wanted: Mapping[Request, Want], delivery: int) -> None:
    """`wanted` is how the errands stood before this delivery."""
    chance = min(_MOST_COMMENTED, _COMMENTED_MORE * (delivery - _LAST_UNCOMMENTED))
    for request in list(office.ledger.entries):
        value = office.ledger.want(request).value
        if value and value != wanted.get(request, Want()).value and chance > 0 and office.rng.random() < chance:
            changes.comment(office, request)


def _end_day(office: Office, recaps: int, new_errands: Weighted) -> None:
    while changes.decide(office):
        pass
    unasked = recaps - min(recaps, len(open_recaps(office)))
    for _ in range(unasked):
        _make(office, new_errands, is_needed=True)
    for _ in range(recaps - unasked):
        requests.recap(office)
    _sign_off(office)


def _chat(office: Office) -> bool:
    office.mention(office.rng.choice(office.desk.staff), office.small_talk(1, 1)[0])
    return True


def _sign_off(office: Office) -> None:
    cue = office.say("sign_off")
    office.write(office.desk.away, SIGN_OFF, office.new_thread(), cue, cue)
