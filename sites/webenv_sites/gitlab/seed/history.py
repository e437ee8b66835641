"""A project's Git history, played out in order: work on main, branches, merges and releases."""

from datetime import datetime
from random import Random

from webenv.world.clock import START
from webenv_sites.gitlab.git import Author, GitError, Repository
from webenv_sites.gitlab.seed.backlog import Backlog
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, add_event, say
from webenv_sites.gitlab.seed.identities import Signatures
from webenv_sites.gitlab.seed.patches import Patch, first_files, planned_patches
from webenv_sites.gitlab.seed.people import Community
from webenv_sites.gitlab.seed.story import Proposal, Push, Story
from webenv_sites.gitlab.seed.upkeep import release, routine_patch
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import between, moment, moments, pick, shuffled
from webenv_sites.kit.dates import DAY, HOUR, MINUTE
from webenv_sites.kit.prose import slugify

MAIN = "main"
_NEWS_FOR_A_RELEASE = 6
_SMALL_WORDS = {"a", "an", "the", "to", "for", "of", "in", "from", "with", "when", "that", "are", "by", "and", "at"}


class History:
    def __init__(
        self,
        repository: Repository,
        batch: Batch,
        rng: Random,
        community: Community,
        project: Project,
        backlog: Backlog,
        signatures: Signatures,
    ) -> None:
        self.repository = repository
        self.batch = batch
        self.rng = rng
        self.community = community
        self.project = project
        self.backlog = backlog
        self.signatures = signatures
        self.chains = shuffled(rng, planned_patches(rng, project))
        self.files = first_files(rng, project)
        self.now = project.created_at
        self.story = Story()
        self.news: list[str] = []
        self.branch_names = {MAIN}
        self.head = ""

    def play(self) -> Story:
        rng, project, founder = self.rng, self.project, self.project.team[0]
        self.head = self.repository.commit(MAIN, self.files, "Initial commit", founder.author, self._tick())
        self._pushed(founder, MAIN, self.head)
        count = 6 + int(80 * project.size)
        sittings = moments(rng, count, project.busy_from, LATEST)
        sittings += moments(rng, between(rng, 0, 2) + count // 8, START - 60 * DAY, LATEST)
        # One person's work often sets another going on the same day.
        sittings += [start + MINUTE for start in sittings if rng.random() < 0.22]
        for start in sorted(sittings):
            self._settle(start)
            self.now = max(self.now, start)
            self._sitting()
        self._settle(LATEST)
        return self.story

    def _sitting(self) -> None:
        """One person's work of a few hours."""
        rng, project = self.rng, self.project
        is_recent = self.now > START - 60 * DAY
        if rng.random() > (0.7 if is_recent else 0.27):
            self._work_on_main(project.developer(rng))
        elif project.visibility == "public" and rng.random() < 0.25:
            self._work_on_branch(self.community.anyone(rng, self.now), proposed=True)
        else:
            self._work_on_branch(pick(rng, project.team), proposed=not is_recent or rng.random() < 0.75)

    def _work_on_main(self, user: User) -> None:
        author = self.signatures.pick(self.rng, user, self.project)
        for _ in range(pick(self.rng, (1, 1, 2, 2, 3, 3, 4, 5, 6))):
            self._commit_to_main(self._next_patch(self.files), user, author)
        if len(self.news) >= _NEWS_FOR_A_RELEASE and self.project.form != "site":
            version, patch = release(self.rng, self.project, self.files, self.news, self.now.date())
            self._commit_to_main(patch, user, author)
            self.story.releases.append((version, self.now))
            self.news.clear()
        self._pushed(user, MAIN, self.head)

    def _commit_to_main(self, patch: Patch, user: User, author: Author) -> None:
        fix = self.backlog.report(patch, self.now)
        self.head = self._commit(MAIN, self.files, patch, user, author, fix.words if fix else "")
        if fix:
            self.backlog.solve(fix, user, self.now, commit_id=self.head)
        self._note_news([patch])

    def _work_on_branch(self, user: User, proposed: bool) -> None:
        rng = self.rng
        files = dict(self.files)
        first = self._next_patch(files)
        proposal = Proposal(self._branch_name(first, user), user, files, base_id=self.head)
        self.repository.create_branch(proposal.branch, self.head)
        self._push(proposal, first, more=pick(rng, (0, 0, 1, 1, 2)))
        if not proposed:
            return
        proposal.number = len(self.story.proposals) + 1
        proposal.opened_at = opened_at = self._tick()
        is_slow = rng.random() < (0.5 if opened_at > START - 200 * DAY else 0.04)
        due = START if is_slow else moment(rng, opened_at + 2 * HOUR, opened_at + 14 * DAY)
        revisions = moments(rng, pick(rng, (0, 0, 0, 0, 1, 1, 2)), opened_at + HOUR, min(due, opened_at + 20 * DAY))
        proposal.agenda = [*revisions, due]
        self.story.proposals.append(proposal)

    def _push(self, proposal: Proposal, patch: Patch, more: int) -> None:
        """A patch, and so many more that go with it."""
        user = proposal.author
        author = self.signatures.pick(self.rng, user, self.project)
        commit_ids = []
        for left in range(more, -1, -1):
            words = ""
            if fix := self.backlog.report(patch, self.now):
                proposal.fixes.append(fix)
                # Until the merge request is opened, the reference can still go into its description.
                if proposal.number or self.rng.random() < 0.4:
                    words = fix.words
                else:
                    proposal.references.append(fix.words)
            commit_ids.append(self._commit(proposal.branch, proposal.files, patch, user, author, words))
            proposal.patches.append(patch)
            if left:
                patch = self._next_patch(proposal.files, near=proposal.patches[0].path)
        proposal.pushes.append(Push(self.now, commit_ids))
        self._pushed(user, proposal.branch, proposal.head_id)

    def _settle(self, until: datetime) -> None:
        """Revise, merge or close what has come due."""
        while waiting := [each for each in self.story.proposals if each.agenda and each.agenda[0] <= until]:
            proposal = min(waiting, key=lambda each: each.agenda[0])
            self.now = max(self.now, proposal.agenda.pop(0))
            if proposal.agenda:
                self._push(proposal, self._next_patch(proposal.files, near=proposal.patches[0].path), more=0)
            else:
                self._end(proposal)

    def _end(self, proposal: Proposal) -> None:
        proposal.target_id, proposal.ended_at = self.head, self._tick()
        proposal.state, proposal.ended_by = "closed", proposal.author
        if self.rng.random() < 0.9:
            self._merge(proposal)
        if self.rng.random() < 0.93:
            self.repository.delete_branch(proposal.branch)

    def _merge(self, proposal: Proposal) -> None:
        """It stays closed if main has moved on in a way that conflicts."""
        maintainer = pick(self.rng, self.project.maintainers)
        message = (
            f"Merge branch '{proposal.branch}' into '{MAIN}'\n\n{proposal.patches[0].message}\n\n"
            f"See merge request {self.project.path}!{proposal.number}"
        )
        try:
            self.head = self.repository.merge(MAIN, proposal.head_id, message, maintainer.author, self.now)
        except GitError:
            return
        proposal.state, proposal.ended_by, proposal.merge_id = "merged", maintainer, self.head
        for path in {part.path for patch in proposal.patches for part in (patch, patch.also) if part}:
            self.files[path] = (self.repository.read(self.head, path) or b"").decode()
        for fix in proposal.fixes:
            self.backlog.solve(fix, maintainer, self.now, via=f"!{proposal.number}")
        self._note_news(proposal.patches)
        self._pushed(maintainer, MAIN, self.head)

    def _next_patch(self, files: dict[str, str], near: str | None = None) -> Patch:
        """`near` asks for one that concerns this file, if there is any."""
        # A busy project does more routine work, so that its plans last for all of its history.
        if near or self.rng.random() < 0.8 - 0.42 * self.project.size:
            for index, chain in enumerate(self.chains):
                if near in (None, chain[0].path, chain[0].needs[0]) and chain[0].applied(files):
                    patch, *rest = self.chains.pop(index)
                    if rest:
                        # A test follows its function at once, while a flaw takes time to show.
                        self.chains.insert(0 if rest[0].kind == "test" else between(self.rng, 2, 12), rest)
                    return patch
        return routine_patch(self.rng, self.project, files)

    def _commit(self, branch: str, files: dict[str, str], patch: Patch, user: User, author: Author, body: str) -> str:
        changed = patch.applied(files) or {}
        files.update(changed)
        if not patch.report and self.rng.random() < 0.2 and (number := self.backlog.related(patch, self.now)):
            body = say("{related}", self.rng, {"number": str(number)})
        commit_id = self.repository.commit(branch, changed, f"{patch.message}\n\n{body}", author, self._tick())
        self.backlog.mentions.note(body, user, self.now, commit_id=commit_id)
        return commit_id

    def _branch_name(self, patch: Patch, author: User) -> str:
        gist = "-".join([word for word in slugify(patch.message).split("-") if word not in _SMALL_WORDS][:4])
        name = pick(
            self.rng, (f"{patch.kind}/{gist}", f"{patch.kind}/{gist}", gist, f"{slugify(author.username)}/{gist}")
        )
        while name in self.branch_names:
            name += "-again"
        self.branch_names.add(name)
        return name

    def _note_news(self, patches: list[Patch]) -> None:
        self.news += [patch.message for patch in patches if patch.kind in ("feature", "fix")]

    def _pushed(self, user: User, branch: str, commit_id: str) -> None:
        add_event(self.batch, self.project.id, user, "pushed", self.now, commit_id=commit_id, detail=branch)

    def _tick(self) -> datetime:
        """Time passes, though never up to the episode's start."""
        self.now += min(between(self.rng, 240, 2400) * MINUTE / 60, (START - self.now) / 20)
        self.now = self.now.replace(microsecond=0)
        return self.now
