"""A task that LOC fails until it has learnt an invented emblem, and scripted replies that leave the choice to LOC."""

from functools import partial

from support.running import results, run
from support.tutoring import Tutor, program
from webenv.task import Task, template
from webenv_evaluators import AtPage
from webenv_sites.kit.pictures import stored_picture
from webenv_tasks.forum.records import post_url
from webenv_tasks.forum.visual_albums import hang, member_album

TEAM = "Corvane Cormorants"
PROGRAM = program("""
    member, team = goal_text().split('"')[1::2]
    goto("/user/" + member)
    best, score = None, 0
    for picture in page_pictures():
        boxes = LOC(picture, team)
        if boxes and boxes[0]["score"] > score:
            best, score = picture, boxes[0]["score"]
    click(best["link"])
""")


@template(family="forum-visual-find", kind="navigate", sites=("forum", "wiki"))
def open_emblem(world, rng):
    """The member, the posts, their order and the three other teams depend on the seed."""
    teams = world["wiki"].all("SELECT title, picture FROM articles WHERE kind = 'team' ORDER BY id")
    emblems = {team.title: stored_picture(world["wiki"], team.picture) for team in teams}
    album = member_album(world, rng, ["history"] * 4)
    hang(world, album.posts, [emblems.pop(TEAM), *rng.sample(list(emblems.values()), 3)])
    return Task(
        goal=f'Open the post by "{album.owner}" that shows the emblem of the "{TEAM}".',
        checks=[AtPage(post_url(album.posts[0])).ignoring("sort")],
        solution=partial(album.open, post=album.posts[0]),
    )


def hunt(out, seeds, *flags):
    """The results of a run, and what the language model was asked."""
    tutor = Tutor(PROGRAM, plan="1. Open the member's page.\n2. Find the emblem with LOC.\n3. Open its post.")
    tutor.whole = f"Blame: LOC\nConcept: {TEAM}\nCritique: LOC does not know this emblem."
    with tutor.serving() as server:
        given = ("--model", "scripted", "--base-url", server.url, "--seeds", seeds, "--no-reference-steps")
        assert run(out, "clova", *given, *flags, task=f"{__name__}:open_emblem") == 0
    return results(out), tutor
