"""Clearing a forum of links to the domains that a repository lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import GoBack, TabFocus
from webenv.premises import Clause, Selection
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, SameText, Updated
from webenv_sites.kit.prose import slugify
from webenv_tasks.cross.hard.reading import file_lines
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_forum, plant_post
from webenv_tasks.forum.records import some_members
from webenv_tasks.forum.steps import Entry, ban_member, open_forum, read_posts
from webenv_tasks.gitlab.code_steps import open_file
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import draw, draw_several, return_to

SITES = ("gitlab", "forum")
BLOCKED, TRUSTED, REASON = "blocked-domains.txt", "trusted-members.txt", "Blocked domain"
NAMES = ("dealnest", "pricepond", "thriftwire", "couponloft", "saverden", "cartcrow", "tagtrail", "markdownmill")
GOODS = (
    "kettles", "desk lamps", "rain jackets", "board games", "tents", "headphones", "frying pans", "backpacks", "rugs",
    "bike lights", "notebooks", "yoga mats", "suitcases", "teapots", "garden tools", "towels", "keyboards", "boots",
)  # fmt: skip
HEADLINES = (
    "Half price on {goods}",
    "Clearance of {goods} this week",
    "cheap {goods} again, if you missed them in the spring",
    "PSA: {goods} marked down (not sure for how long, mine came in three days)",
    "Been waiting a year for {goods} to drop this low",
    "Is this a good price for {goods}? Seems so to me",
)
WORDINGS = (
    "I moderate f/{forum}. Remove every link post there that points to a domain listed in {blocked}, in {project} on"
    " the code host, or to a subdomain of one.",
    "Clean up my forum f/{forum} with the list {blocked} from the project {project}: each link post that leads to one"
    " of those domains, subdomains included, has to be removed.",
    "In {project}, {blocked} names the domains that f/{forum} does not allow, with their subdomains. As its moderator,"
    " remove all the link posts that lead to one.",
)
TERMS = (
    f"Also ban their authors from that forum with no end date, except for those in the project's {TRUSTED}, whose posts"
    f' go all the same. Give the reason "{REASON}" every time.'
)


@dataclass(frozen=True)
class Referral:
    """A post, and the host that it links to or else names in its text."""

    post: Row
    host: str


def _is_within(host: str, domains: Sequence[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def _leads_to(page: Page, post: Entry, domains: Sequence[str]) -> bool:
    """A link post's third link is its host."""
    return _is_within(page.all("link", within=post.article)[2].name, domains)


@template(family="hard-bulk-with-exceptions", kind="mutate", sites=SITES, tags=[HARD], version=2)
def remove_blocked_links(world: World, rng: Random) -> Task:
    """Remove the posts that link to listed domains, and ban their authors but for the trusted one."""
    space = plant_project(world, rng, ("mod-tools", "forum-lists", "moderation"), "Lists that our moderators keep.")
    me, trusted, *others = some_members(world, rng, 18)
    spammers, regulars = others[: rng.randint(3, 4)], others[4:]
    names = draw_several(rng, NAMES, len(NAMES))
    blocked, allowed = [f"{name}.example" for name in names[:4]], [f"{name}.example" for name in names[4:]]
    trusted_names = sorted(member.username for member in (trusted, *regulars[:3]))
    lists = {BLOCKED: "\n".join([*sorted(blocked), ""]), TRUSTED: "\n".join([*trusted_names, ""])}
    space.commit(lists, "Update the lists", age=1)

    forum = plant_forum(world, me, "bargains", "Bargains", "Real discounts, found by real people.")
    spam_hosts = [f"shop.{blocked[0]}", *blocked, draw(rng, blocked)]
    look_alikes = [f"{names[1]}-watch.example", f"my{blocked[2]}"]
    spam = list(zip([trusted, *spammers, spammers[0]], spam_hosts, strict=False))
    links = [*spam, *zip(regulars, [*look_alikes, *allowed, *allowed], strict=False)]
    goods = rng.sample(GOODS, len(GOODS))
    referrals = []
    for age, (author, host) in enumerate(rng.sample(links, len(links)), 1):
        title = draw(rng, HEADLINES).format(goods=goods[age])
        link = f"https://{host}/{slugify(goods[age])}"
        post = plant_post(world, forum, author, title, age=age, score=rng.randint(1, 14), url=link)
        referrals.append(Referral(post, host))
    warning = f"Do not order from {blocked[3]}. Nothing arrives."
    post = plant_post(world, forum, regulars[-1], "A warning", warning, age=3, score=rng.randint(1, 14))
    referrals.append(Referral(post, blocked[3]))
    conditions: dict[str, Callable[[Referral], object]] = {
        "link post": lambda referral: referral.post.url,
        BLOCKED: lambda referral: _is_within(referral.host, blocked),
    }
    to_remove = Selection(referrals, conditions)
    authors = {referral.post.author for referral in to_remove.rows}

    def solve(page: Page, sparing: bool = True) -> Steps:
        yield from open_file(page, space.project, BLOCKED)
        domains = file_lines(page)
        yield GoBack()
        yield page.click("link", TRUSTED)
        spared = file_lines(page) if sparing else []
        yield TabFocus(1)
        yield from open_forum(page, forum.name)
        listing = page.url
        found = {post.link.name: post.author.name for post in read_posts(page) if _leads_to(page, post, domains)}
        for title in found:
            yield from return_to(page, listing)
            yield page.click("link", title, within=page.find("region", "Posts"))
            yield page.click("link", "Remove post")
            yield page.type("textbox", "Reason", text=REASON, enter=True)
        yield page.click("link", "Bans")
        for username in dict.fromkeys(found.values()):
            if username not in spared:
                yield from ban_member(page, username, REASON)

    ban = {"forum_id": forum.id, "reason": SameText(REASON), "last_day": None}
    return Task(
        goal=draw_goal(rng, WORDINGS, forum=forum.name, blocked=BLOCKED, project=space.project.path).then(TERMS),
        user={"gitlab": space.owner.username, "forum": me.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[
            *(Updated("forum.posts", each.post.id, removal_reason=SameText(REASON)) for each in to_remove.rows),
            *(Inserted("forum.bans", user_id=member.id, **ban) for member in spammers),
        ],
        premises=[
            to_remove,
            Clause("subdomain", to_remove.rows, without=[each for each in to_remove.rows if each.host in blocked]),
            Clause("except for those", authors - {*trusted_names}, without=authors),
            Clause("whose posts", to_remove.rows, [x for x in to_remove.rows if x.post.author not in trusted_names]),
        ],
        solution=solve,
        decoy=partial(solve, sparing=False),
    )
