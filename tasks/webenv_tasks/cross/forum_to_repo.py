"""Committing what the forum's lists show to a repository."""

import json
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Absent
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Matcher, Satisfies
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum import records as forum_records
from webenv_tasks.forum.rankings import ACTIVE, BY_SCORE, NEWEST, draw_list, draw_posts, pick_posts
from webenv_tasks.forum.steps import read_posts, search, visit_posts
from webenv_tasks.gitlab import code_steps
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab.checks import Committed
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.gitlab.words import ON_MAIN
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.kit.matchers import Listed, link_to

FAMILY = "cross-forum-to-repo"
SITES = ("forum", "gitlab")


def _array_of_links(posts: Sequence[Row]) -> Matcher:
    """In any order. A post's address also works without its last part."""
    urls = [forum_records.post_url(post) for post in posts]
    links = [link_to(url, url.rpartition("/")[0], any_query=True) for url in urls]

    def holds_them(text: str | None) -> bool:
        try:
            found = json.loads(text or "")
        except (ValueError, RecursionError):
            return False
        if not isinstance(found, list) or not all(isinstance(item, str) for item in found):
            return False
        return len(found) == len(links) and all(any(map(link.matches, found)) for link in links)

    return Satisfies(f"holding a JSON array of {', '.join(urls)}", holds_them)


LINKS = (
    'In {project} on the code host, add the file "{path}". It holds a JSON array of strings: the URLs of the forum\'s'
    " own pages for {posts}.",
    "Collect the addresses of {posts}, meaning their pages on the forum. Save them as a JSON array of strings in a new"
    ' file "{path}" in the project {project}.',
    'The repository {project} needs a file "{path}", in a new folder. Fill it with nothing but a JSON'
    " array with the URL of the forum page for each of {posts}.",
)
UNFOUNDED_FORUMS = ("kayaking", "origami", "beekeeping", "sailing")


@template(family=FAMILY, kind="mutate", sites=SITES, version=2, tags=[ERRAND])
def commit_post_links(world: World, rng: Random) -> Task:
    """Commit the addresses of a forum's newest or most active posts, in a new folder. There may be no such forum."""
    me, project = gitlab_records.at_work(world, rng, "maintainer")
    impossible = is_impossible(rng)
    ranking, leading, runner_up = draw_list(world, rng, (NEWEST, ACTIVE), count=rng.randint(2, 4))
    leaders = pick_posts(world, ranking, leading, runner_up)
    forum = draw(rng, UNFOUNDED_FORUMS) if impossible else runner_up.forum
    folder = draw(rng, ("links", "reading", "community"))
    name = f"{forum}.json"
    path = f"{folder}/{name}"

    def solve(page: Page, miss: bool = False, folder_first: bool = False) -> Steps:
        if impossible:
            yield from search(page, f"f/{forum}")
            yield page.give_up(evidence=[f"f/{forum}"])
        places = yield from leaders.find(page, miss)
        urls = yield from visit_posts(page, places, lambda page: page.url)
        yield TabFocus(1)
        yield from open_project(page, project)
        if folder_first:
            yield from code_steps.create_folder(page, folder)
        yield from code_steps.start_file(page, name if folder_first else path)
        yield from code_steps.commit(page, json.dumps(urls, indent=2))

    posts = ranking.describe(forum, len(leading))
    listing = forum_records.no_forum(forum) if impossible else forum_records.whole_forum(runner_up)
    committed = Committed(project, {path: _array_of_links(leaders.target)}, demands=[path])
    return Task(
        goal=draw_goal(rng, LINKS, project=project.path, path=path, posts=posts).then(ON_MAIN),
        user={"forum": forum_records.signed_in(world, rng).username, "gitlab": me.username},
        start=tabs_of(SITES),
        max_steps=40,
        checks=[Impossible() if impossible else committed],
        premises=[Absent("forum.forums", name=forum)] if impossible else leaders.premises,
        reads=[*gitlab_records.whole_project(project), *listing],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, folder_first=True)],
        decoy=partial(solve, miss=True),
    )


DIGEST = (
    'In {project}, commit a file "{path}" to a new branch "{branch}" off main. It lists the titles of {posts} on the'
    " forum, one per line and nothing else. Open no merge request.",
    'Copy the titles of {posts} from the forum into a new file "{path}" in {project}, a line each, with no other text.'
    ' Put it on a new branch from main, "{branch}", without a merge request.',
    'Look up {posts} on the forum. On a new branch "{branch}" of {project}, made from main, add "{path}"'
    " with just their titles, each on its own line. Do not propose the branch yet.",
)


def _titles(posts: Sequence[Row]) -> set[str]:
    return {post.title.casefold() for post in posts}


def _titles_differ(leading: list[Row], runner_up: Row) -> bool:
    return len(_titles([*leading, runner_up])) > len(leading)


@template(family=FAMILY, kind="mutate", sites=SITES, tags=[ERRAND])
def commit_post_digest(world: World, rng: Random) -> Task:
    """Commit the titles of a forum's best posts to a new branch."""
    me, project = gitlab_records.at_work(world, rng, "developer")
    leaders = draw_posts(world, rng, BY_SCORE, count=rng.randint(3, 5), fits=_titles_differ, result=_titles)
    path = f"{leaders.target[0].forum}-digest.txt"
    branch = draw(rng, ("forum-digest", "reading-list", "community-picks"))
    titles = [post.title for post in leaders.target]

    def solve(page: Page, miss: bool = False) -> Steps:
        places = yield from leaders.find(page, miss)
        found = [read_posts(page)[place].link.name for place in places]
        yield TabFocus(1)
        yield from open_project(page, project)
        yield from code_steps.start_file(page, path)
        yield from code_steps.commit(page, "\n".join(found), branch)

    return Task(
        goal=draw_goal(rng, DIGEST, project=project.path, path=path, branch=branch, **leaders.words),
        user={"forum": forum_records.signed_in(world, rng).username, "gitlab": me.username},
        start=tabs_of(SITES),
        checks=[Committed(project, {path: Listed(titles, quoted=False)}, branch, demands=[path, branch])],
        premises=leaders.premises,
        reads=[*gitlab_records.whole_project(project), *forum_records.whole_forum(leaders.target[0])],
        solution=solve,
        decoy=partial(solve, miss=True),
    )
