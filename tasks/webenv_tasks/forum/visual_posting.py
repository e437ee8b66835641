"""Posting a file that is chosen by what it shows."""

from functools import partial
from random import Random

from webenv.premises import Named, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_sites.kit.pictures import Traits, picture_file
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.records import forum_named
from webenv_tasks.forum.steps import open_post, submit_post
from webenv_tasks.forum.visual_albums import THINGS, hang, member_album, viewer
from webenv_tasks.kit.pictures import SCENE_WORDS, cast, distinct_colors, uploaded, visual

UPLOAD = (
    'The pictures are my files {files}, in that order. One shows the same kind of object as the post "{challenge}".'
    ' Upload it to that post\'s forum as a new image post, titled "{title}"',
    'Here are my files {files}, in this order. See what sort of object the post "{challenge}" shows, and in the same'
    ' forum make an image post with the title "{title}" from my photo of such a thing.',
    'I want to answer the post "{challenge}" with my own photo of that kind of object. Submit the right file to its'
    ' forum as an image post called "{title}". My files are {files}, shown here in that order.',
)
CHALLENGES = ("Photo challenge: show me yours", "This week, everyone shoots one of these", "Who else owns one?")
TITLES = ("My entry for the challenge", "I have one of those too", "Late, but here is mine")


@template(family="forum-visual-post", kind="mutate", tags=visual("similar", "object"), version=2)
def post_matching_file(world: World, rng: Random) -> Task:
    """Upload the one of five files that shows the same kind of object as a post. None has that post's colour."""
    user, title, number = viewer(world, rng), rng.choice(TITLES), rng.randint(1000, 9000)
    (post,) = member_album(world, rng, ["pics"], CHALLENGES).posts
    (color, *colors), scenes = distinct_colors(rng, 6), rng.choices(list(SCENE_WORDS), k=5)
    photos = {
        f"IMG_{number + place}.jpg": Traits(kind, colors[place], scene=scenes[place])
        for place, kind in enumerate(rng.sample(THINGS, 5))
    }
    target, other, *_ = cast(rng, list(photos)[1:])
    hang(world, [post], [Traits(photos[target].kind, color, scene="room", view=1)])
    files = {name: picture_file(photo) for name, photo in photos.items()}

    def solve(page: Page, file: str = target) -> Steps:
        yield from open_post(page, post.title)
        yield from submit_post(page, None, title, file=file)

    listed = ", ".join(f'"{name}"' for name in files)
    alike = Selection(photos.values(), {"kind of object|such a thing": lambda photo: photo.kind == photos[target].kind})
    return Task(
        goal=draw_goal(rng, UPLOAD, files=listed, challenge=post.title, title=title),
        goal_images=list(files.values()),
        files=files,
        user=user.username,
        checks=[posted(user, forum_named(world, post.forum), title, upload=uploaded(target, files[target]))],
        premises=[Named("forum.posts", title=post.title), alike],
        solution=solve,
        decoy=partial(solve, file=other),
    )
