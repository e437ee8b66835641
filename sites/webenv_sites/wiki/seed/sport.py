"""A team for each stadium, and the seasons of their leagues."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product
from random import Random

from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.pictures.figures import EMBLEM_DIVISIONS, EMBLEM_SHAPES, EMBLEM_SYMBOLS, Emblem
from webenv_sites.kit.prose import capitalized, series
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.markup import link, plain
from webenv_sites.wiki.seed.book import LAST_YEAR, Book, ref, table_of, words
from webenv_sites.wiki.seed.people import People

SEASONS = range(2005, LAST_YEAR + 1)


def write_sport(book: Book, people: People) -> None:
    rng, lore = book.stream("sport"), words("sport")
    stadiums = sorted(shuffled(rng, book.of_kind("stadium")), key=lambda stadium: stadium.facts["City"])
    nicknames, looks = shuffled(rng, lore["nicknames"]), shuffled(rng, product(lore["colors"], EMBLEM_SYMBOLS))
    for first, (league, sport) in enumerate(lore["leagues"].items()):
        teams = []
        for stadium in stadiums[first :: len(lore["leagues"])]:
            team = _write_team(book, rng, people, stadium, stadiums, nicknames.pop(), league, sport)
            color, symbol = looks.pop()
            second, division = pick(rng, ("white", "black")), pick(rng, EMBLEM_DIVISIONS)
            team.picture = Emblem(pick(rng, EMBLEM_SHAPES), color, second, division, symbol)
            team.caption = "The club's emblem"
            teams.append(team)
        _write_league(book, rng, league, sport, sorted(teams, key=lambda team: team.title))


def _write_team(
    book: Book,
    rng: Random,
    people: People,
    stadium: Article,
    stadiums: Sequence[Article],
    nickname: str,
    league: str,
    sport: str,
) -> Article:
    city, opened, hired = stadium.facts["City"], int(stadium.facts["Opened"]), between(rng, 2016, LAST_YEAR)
    older = [each for each in stadiums if each.facts["City"] == city and int(each.facts["Opened"]) < opened - 5]
    former = pick(rng, older) if older else None
    founded = between(rng, int(former.facts["Opened"]), opened - 3) if former else opened
    coach = people.new("coach", hired)
    facts = {
        "Sport": capitalized(sport),
        "League": ref(league, "league"),
        "City": city,
        "Founded": str(founded),
        "Home ground": stadium.link,
        "Former ground": former.link if former else "",
        "Head coach": coach.link,
    }
    more = {"game": sport, "short": nickname, "moved": str(opened), "hired": str(hired)}
    team = book.write(rng, "sport.team", f"{plain(city)} {nickname}", facts, **more)
    team.aliases.append(nickname)
    stadium.facts["Home team"] = team.link
    stadium.lead += f" It is the home ground of the {team.link}."
    coach.facts["Team"] = team.link
    coach.deeds.append(f"{capitalized(coach.surname)} has been head coach of the {team.link} since {hired}.")
    return team


def _write_league(book: Book, rng: Random, name: str, sport: str, teams: Sequence[Article]) -> None:
    strengths = {team: between(rng, 0, 30) for team in teams}
    seasons = [_write_season(book, rng, name, year, strengths) for year in SEASONS]
    for team in teams:
        won = [link(each.title, each.facts["Year"]) for each in seasons if each.facts["Champions"] == team.link]
        team.facts["League titles"] = str(len(won))
        record = f"The club won the league in {series(won)}." if won else "The club has yet to win the league."
        team.sections.append(Section("Honors", record))
    facts = {
        "Sport": capitalized(sport),
        "First season": str(SEASONS[0]),
        "Teams": str(len(teams)),
        "Current champions": seasons[-1].facts["Champions"],
    }
    book.write(rng, "sport.league", name, facts, game=sport).sections += [
        Section("Teams", table=table_of(teams, "Team", "Home ground", "Founded", "League titles")),
        Section("Seasons", table=table_of(seasons, "Season", "Champions", "Runners-up")),
    ]


def _write_season(book: Book, rng: Random, league: str, year: int, strengths: dict[Article, int]) -> Article:
    """Every pair meets twice, so the table adds up."""
    results: dict[Article, Counter[str]] = {team: Counter() for team in strengths}
    for one, other in 2 * list(combinations(strengths, 2)):
        margin = strengths[one] - strengths[other] + between(rng, -70, 70)
        outcomes = "DD" if abs(margin) < 14 else "WL" if margin > 0 else "LW"
        results[one][outcomes[0]] += 1
        results[other][outcomes[1]] += 1
    points = {team: 3 * tally["W"] + tally["D"] for team, tally in results.items()}
    order = sorted(shuffled(rng, points), key=lambda team: (-points[team], -results[team]["W"]))
    facts = {
        "League": ref(league, "league"),
        "Year": str(year),
        "Champions": order[0].link,
        "Runners-up": order[1].link,
    }
    more = {"points": str(points[order[0]]), "bottom": order[-1].link}
    season = book.write(rng, "sport.season", f"{year} {league} season", facts, **more)
    rows = [
        [str(place), team.link, *(str(results[team][outcome]) for outcome in "WDL"), str(points[team])]
        for place, team in enumerate(order, 1)
    ]
    header = ["Place", "Team", "Won", "Drawn", "Lost", "Points"]
    season.sections.append(Section("Final table", words("sport")["scoring"], [header, *rows]))
    return season
