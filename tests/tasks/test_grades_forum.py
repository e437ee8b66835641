"""How the forum's templates grade outcomes that their own solutions do not reach."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import pytest

from support.site_client import Client
from webenv import registry
from webenv.dialogue.words import quotations
from webenv.outcome import Outcome, TabState
from webenv.task import Task
from webenv.task.assessment import grade_task
from webenv.task.instance import instantiate
from webenv.world import World
from webenv_sites.kit.people import PASSWORD
from webenv_tasks.forum import reading

SEEDS = range(4)


@dataclass
class Visit:
    """An instance, worked on through the site without a browser."""

    task: Task
    client: Client
    before: World

    @property
    def db(self):
        return self.client.world["forum"]

    def wanted(self, column):
        """The value that the first check names for a column."""
        matcher = self.task.checks[0].columns[column]
        return getattr(matcher, "text", None) or matcher.value

    def send(self, address, button, **fields):
        self.client.get(address)
        assert self.client.press(button, fields).toasts

    def comment(self, post_id, text):
        self.send(f"/f/any/{post_id}", "Post comment", body=text)

    def submit(self, **fields):
        forum = self.db.find("forums", id=self.wanted("forum_id"))[0]
        self.send("/submit", "Submit post", forum=forum.name, title=self.wanted("title"), **fields)

    def listed_posts(self, address):
        """The ids of a list's posts, in the order of its page."""
        return [int(link["href"].split("/")[3]) for link in self.client.get(address).page.select("article h2 a")]

    def verdict(self, answer=""):
        world = self.client.world
        tabs = (TabState(self.client.last.url, active=True),)
        return grade_task(self.task, Outcome(self.before, world, world.changes(), answer, tabs, goal=self.task.goal))


@contextmanager
def visiting(name, seed=0, fits=lambda task: task.possible):
    """The first instance from this seed on that fits."""
    for each in count(seed):
        instance = instantiate(registry.template(f"forum.{name}"), each)
        with instance.world as world:
            if fits(instance.task):
                client = Client(instance.sites[0], world, instance.task.user)
                with world.fork() as before:
                    world.start_recording()
                    yield Visit(instance.task, client, before)
                return


def pin_and_lock(visit):
    post_id = visit.task.checks[0].key
    for button in ("Pin", "Lock"):
        visit.send(f"/f/any/{post_id}", button)
    return post_id


def test_a_moderator_may_say_why_a_post_was_locked():
    with visiting("pin_and_lock") as visit:
        visit.comment(pin_and_lock(visit), "Locked, since the question is settled.")
        verdict = visit.verdict()
    assert verdict.success
    assert ["forum.comments" in extra for extra in verdict.extras] == [True]


def test_a_comment_on_another_post_is_no_extra():
    with visiting("pin_and_lock") as visit:
        pin_and_lock(visit)
        visit.comment(visit.db.value("SELECT max(id) FROM posts WHERE NOT locked"), "Have a look at the pinned post.")
        assert not visit.verdict().success


@pytest.mark.parametrize("is_forbidden", [False, True])
def test_a_goal_that_forbids_other_changes_allows_no_comment(is_forbidden):
    with visiting("append_to_post", fits=lambda task: ("nothing else" in task.goal) == is_forbidden) as visit:
        (check,) = visit.task.checks
        body = check.columns["body"]
        visit.send(f"/posts/{check.key}/edit", "Save post", body=f"{body.original}\n{body.line}")
        assert visit.verdict().success
        visit.comment(check.key, "I have added an update.")
        assert visit.verdict().success != is_forbidden


@pytest.mark.parametrize(("link", "passes"), [("", True), ("https://stranger.example/offer", False)])
def test_a_question_may_not_come_with_a_link(link, passes):
    with visiting("post_question") as visit:
        visit.submit(body=visit.wanted("body"), url=link)
        assert visit.verdict().success == passes


@pytest.mark.parametrize("name", ["post_picture", "post_matching_file"])
def test_a_picture_may_have_a_caption(name):
    with visiting(name) as visit:
        (file,) = (each for each in visit.task.files if each in str(visit.task.checks[0].columns["upload"]))
        visit.submit(image=(file, visit.task.files[file]), body="Taken last week.")
        assert visit.verdict().success


@pytest.mark.parametrize(("last_day", "passes"), [("", True), ("2099-01-01", False)])
def test_a_ban_without_end_may_not_have_a_last_day(last_day, passes):
    with visiting("ban_commenter", fits=lambda task: "no end" in task.goal) as visit:
        forum = visit.db.find("forums", id=visit.wanted("forum_id"))[0]
        member = visit.db.find("users", id=visit.wanted("user_id"))[0]
        ban = {"username": member.username, "reason": visit.wanted("reason"), "last_day": last_day}
        visit.send(f"/f/{forum.name}/bans", "Ban member", **ban)
        assert visit.verdict().success == passes


@pytest.mark.parametrize(
    ("comment", "passes"),
    [("${}", True), ("{}", True), ("{} dollars.", True), ("Not ${}", False), ("${}, or so I guess", False)],
)
def test_a_comment_that_is_to_be_an_amount_is_only_that(comment, passes):
    with visiting("comment_from_receipt") as visit:
        amount = str(visit.task.checks[0].columns["body"]).partition("$")[2]
        visit.comment(visit.wanted("post_id"), comment.format(amount))
        assert visit.verdict().success == passes


def test_a_renamed_member_may_sign_in_under_the_new_name():
    with visiting("rename_account") as visit:
        name = visit.wanted("username")
        assert name != quotations(visit.task.goal)[0]
        visit.send("/settings/account", "Save account", username=name, password=PASSWORD)
        visit.client.press("Sign out")
        visit.client.get("/login")
        visit.client.press("Sign in", login=name, password=PASSWORD)
        assert name in visit.client.last.text
        assert visit.verdict().success


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_search_result_is_a_copy_in_another_forum(seed):
    with visiting("comment_on_post", seed) as visit:
        post = visit.db.find("posts", id=visit.wanted("post_id"))[0]
        visit.client.get("/")
        found = visit.listed_posts(visit.client.press("Search", q=post.title).url)
        assert found[0] != post.id
        assert post.id in found


@pytest.mark.parametrize("seed", SEEDS)
def test_the_newest_post_does_not_lead_the_list_that_a_forum_opens_with(seed):
    with visiting("upvote_newest", seed) as visit:
        forum = re.search(r"f/\w+", visit.task.goal)[0]
        pinned, hottest, *_ = visit.listed_posts(f"/{forum}")
        assert visit.listed_posts(f"/{forum}?sort=new")[0] == visit.wanted("post_id") not in (pinned, hottest)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_post_of_a_forum_gives_the_wrong_answer_on_its_author(seed):
    with visiting("author_took_part", seed) as visit:
        first = visit.listed_posts("/" + re.search(r"f/\w+", visit.task.goal)[0])[0]
        took_part = "Author" in visit.client.get(f"/f/any/{first}").texts(".comment .badge")
        assert not visit.verdict("Yes" if took_part else "No").success
        assert visit.verdict("No" if took_part else "Yes").success


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_entry_of_a_contest_is_not_the_one_that_is_meant(seed):
    with visiting("block_by_picture", seed) as visit:
        first = visit.listed_posts(f"/search?q={quotations(visit.task.goal)[0]}")[0]
        assert visit.db.find("posts", id=first)[0].author_id != visit.wanted("blocked_id")


def test_votes_cannot_be_cast_only_where_there_are_posts_and_the_site_refuses():
    """With no posts to vote on, doing nothing would be as right as N/A."""
    with visiting("vote_on_members_posts", fits=lambda task: not task.possible) as visit:
        forum = re.search(r"f/(\w+)", visit.task.goal)[1]
        first, *_ = visit.listed_posts(f"/search?forum={forum}&author={quotations(visit.task.goal)[0]}")
        assert visit.client.post(f"/posts/{first}/vote", {"value": "1"}).status == 403
        assert visit.verdict("N/A").success


@pytest.mark.parametrize("seed", SEEDS)
def test_a_guest_list_passes_in_a_sentence_and_fails_with_a_look_alike(seed):
    with visiting("list_final_guests", seed) as visit:
        visit.client.get("/")
        names = re.split(r"[,\n] ?", visit.task.checks[0].right_answer())
        marks = ", ".join("?" * len(names))
        double = visit.db.value(
            "SELECT username FROM look_alikes JOIN users ON id = user_id"
            f" WHERE NOT same_person AND like_id IN (SELECT id FROM users WHERE username IN ({marks}))",
            *names,
        )
        assert visit.verdict(f"{', '.join(names[:-1])} and {names[-1]}").success
        assert not visit.verdict(", ".join([*names, double])).success
        assert not visit.verdict(", ".join([double, *names[1:]])).success


@pytest.mark.parametrize(("line", "passes"), [("{}", True), ("{}.", True), ("{} or so", False)])
def test_a_correction_is_the_dictated_line_with_or_without_a_full_stop(line, passes):
    with visiting("correct_own_comment") as visit:
        (check,) = visit.task.checks
        correction = re.search(r"Correction: room \d+", str(check.columns["body"]))[0]
        body = visit.db.find("comments", id=check.key)[0].body
        visit.send(f"/comments/{check.key}/edit", "Save comment", body=f"{body}\n{line.format(correction)}")
        assert visit.verdict().success == passes


def test_the_solutions_sentences_find_just_what_the_seeded_posts_are_about():
    """The answers come from `post_topics`, so a wording that no solution can read would go unnoticed on most seeds."""
    with visiting("recommended_works") as visit:
        sql = "SELECT replace(body, '*', '') AS body, kind, subject FROM posts JOIN post_topics ON post_id = id"
        for post in visit.db.all(sql):
            for kind, sentence in (("recommendation", reading._RECOMMENDS), ("volunteers", reading._ORGANIZATION)):
                assert sentence.findall(post.body) == ([post.subject] if post.kind == kind else []), post.body
