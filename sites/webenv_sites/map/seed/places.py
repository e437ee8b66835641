"""Cities, districts, landmarks and businesses, each at an address."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import Weighted, between, pick, shuffled, skewed
from webenv_sites.kit.landmarks import HIGHEST_HOUSE_NUMBER, Landmark
from webenv_sites.kit.people import population, random_phone
from webenv_sites.kit.places import CAPITAL
from webenv_sites.kit.prose import Grammar, slugify, vocabulary
from webenv_sites.map.atlas import Atlas
from webenv_sites.map.geometry import Point, box_around, contains
from webenv_sites.map.kinds import Prominence, kinds
from webenv_sites.map.seed.grids import SIDE, Grid
from webenv_sites.map.words import key

House = tuple[int, int]
Rule = Mapping[str, Any]
_DETAILS = dict.fromkeys(("alias", "phone", "website", "operator", "cuisine", "wheelchair", "population"))
_IN_A_DISTRICT, _IN_A_CAPITAL_DISTRICT = 55, 150
_FRONTAGE = 24
"""How many house numbers a place keeps to itself, at the usual scale."""


class Gazetteer:
    def __init__(self, db: Database, atlas: Atlas, world_seed: int, scale: int) -> None:
        self._db, self._atlas, self._scale = db, atlas, scale
        self._rng = stream("map places", world_seed)
        self._data = vocabulary(Path(__file__).parent / "data" / "places.toml")
        self._grammar, self._people = Grammar(self._data["words"]), population(world_seed)
        self._streets = {street.id: street for street in db.all("SELECT * FROM streets")}
        self._rows = Batch()
        self._taken: set[object] = {street.key for street in self._streets.values()}

    def add_areas(self, grid: Grid) -> None:
        self._add_area(grid.city.name, Prominence.CITY, grid.rim(), population=grid.city.population)
        for district in grid.districts:
            i, j = grid.origin(district)
            self._add_area(district, Prominence.DISTRICT, [grid.at[i + 3, j + 3], grid.at[i + SIDE - 3, j + 3]])

    def _add_area(self, name: str, prominence: Prominence, around: Sequence[Point], **details: Any) -> None:
        house = self._atlas.nearest_house(box_around(around).centre, within=1000)
        assert house
        self._add(name, prominence.name.lower(), house, prominence, **details)

    def add_landmarks(self, houses: Mapping[Landmark, House]) -> None:
        for landmark, house in houses.items():
            rule = self._data["landmarks"][landmark.kind]
            facts = self._facts(house) | {"stem": landmark.stem}
            details = self._details(landmark.name, {"operator": "{trust}", **rule}, facts)
            if "alias" in rule:
                details["alias"] = self._grammar.expand(rule["alias"], self._rng, **facts)
            prominence = Prominence.OUT_OF_TOWN if landmark.out_of_town else Prominence.LANDMARK
            self._add_hours(self._add(landmark.name, landmark.kind, house, prominence, **details), rule)

    def add_businesses(self, grid: Grid, grounds: Sequence[Sequence[Point]]) -> None:
        """They crowd along a few streets of each district, and keep out of the landmarks' `grounds`."""
        rng = self._rng
        trades = Weighted((kind, rule["share"]) for kind, rule in self._data["businesses"].items())
        fenced = [(box_around(ground), ground) for ground in grounds]
        for district in grid.districts:
            ours = (s for s in self._streets.values() if (s.city, s.district) == (grid.city.name, district))
            streets = skewed(shuffled(rng, (street.id for street in ours if street.last_number > 1)), head=6)
            for _ in range(self._scale * (_IN_A_CAPITAL_DISTRICT if grid.city is CAPITAL else _IN_A_DISTRICT)):
                house = streets.pick(rng), between(rng, 1, HIGHEST_HOUSE_NUMBER)
                point = self._atlas.house(*house)
                here = box_around([point])
                is_fenced = any(box.touches(here) and contains(ground, point) for box, ground in fenced)
                if not is_fenced and self._plot(house) not in self._taken:
                    self._add_business(trades.pick(rng), house)

    def _add_business(self, kind: str, house: House) -> None:
        rng, rule, facts = self._rng, self._data["businesses"][kind], self._facts(house)
        is_branch = rng.random() < rule.get("chained", 0)
        if is_branch:
            name, operator = pick(rng, list(rule["chains"].items()))
            rule = {**rule, "operator": operator}
        else:
            name = self._grammar.expand(pick(rng, rule["names"]), rng, **facts)
        # A chain's name and a house number must be enough to tell a branch.
        if (mark := (name, house[1]) if is_branch else key(name)) in self._taken:
            return
        self._taken.add(mark)
        details = self._details(name, rule, facts)
        if not is_branch and rng.random() < 0.1:
            former = self._grammar.expand(pick(rng, rule["names"]), rng, **self._facts(house))
            details["alias"] = None if key(former) in self._taken or facts["street"] in former else former
        if "cuisines" in rule and not is_branch and rng.random() < 0.9:
            details["cuisine"] = pick(rng, rule["cuisines"])
        self._add_hours(self._add(name, kind, house, Prominence.BUSINESS, is_branch=is_branch, **details), rule)

    def _facts(self, house: House) -> dict[str, str]:
        street, first, last = self._streets[house[0]], pick(self._rng, self._people), pick(self._rng, self._people)
        return {"first": first.first_name, "last": last.last_name, "street": street.name, "city": street.city}

    def _details(self, name: str, rule: Rule, facts: Mapping[str, str]) -> dict[str, Any]:
        """As on any map that people fill in, some are missing."""
        rng, staffed = self._rng, not rule.get("unstaffed")
        known = {
            "phone": (random_phone(rng), 0.8 * staffed),
            "website": (
                self._grammar.expand("{website}", rng, slug=slugify(name, pick(rng, ("", "-")))),
                0.65 * staffed,
            ),
            "operator": (self._grammar.expand(rule.get("operator", "{company}"), rng, **facts), 0.7),
            "wheelchair": (pick(rng, ("Yes", "Yes", "Limited", "No", "No")), 0.85),
        }
        return {column: value for column, (value, share) in known.items() if rng.random() < share}

    def _add_hours(self, place_id: int, rule: Rule) -> None:
        rng = self._rng
        if "hours" not in rule or rng.random() < 0.12:
            return
        opens, closes = (30 * between(rng, 2 * early, 2 * late) for early, late in rule["hours"])
        days = [day for day in range(6) if day or rule["sunday"] in (0, 1) or rng.random() > 0.15]
        for day in [*days, 6] if rng.random() < rule["sunday"] else days:
            later, sooner = (30 * between(rng, 0, 3) if day >= 5 and opens else 0 for _ in range(2))
            self._rows.add("opening_hours", place_id=place_id, day=day, opens=opens + later, closes=closes - sooner)

    def _plot(self, house: House) -> tuple[int, int, int]:
        return house[0], house[1] % 2, house[1] // max(_FRONTAGE // self._scale, 1)

    def _add(self, name: str, kind: str, house: House, prominence: Prominence, **details: Any) -> int:
        values = {**_DETAILS, "is_branch": False, **details}
        alias_key = key(values["alias"]) if values["alias"] else None
        self._taken.update((key(name), alias_key, self._plot(house)))
        x, y = self._atlas.house(*house)
        where = {"street_id": house[0], "number": house[1], "x": x, "y": y, "prominence": prominence}
        place_id = self._rows.add("places", name=name, key=key(name), alias_key=alias_key, kind=kind, **where, **values)
        street = self._streets[house[0]]
        whereabouts = [street.city, street.region]
        if prominence < Prominence.DISTRICT:
            whereabouts += [str(house[1]), street.name, street.district, "district", street.postcode]
        what = [key(name), alias_key or "", *kinds()[kind].keys, key(values["cuisine"] or "")]
        what += ["branch"] if values["is_branch"] else []
        self._rows.add("place_words", rowid=place_id, what=" ".join(what), whereabouts=key(" ".join(whereabouts)))
        return place_id

    def write(self) -> None:
        self._rows.write(self._db)
