"""The order in which the code host's tables are filled."""

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.seed.backlog import Backlog
from webenv_sites.gitlab.seed.forks import add_forks
from webenv_sites.gitlab.seed.history import History
from webenv_sites.gitlab.seed.identities import add_namesakes, add_signatures
from webenv_sites.gitlab.seed.issues import add_issues
from webenv_sites.gitlab.seed.mentions import Mentions
from webenv_sites.gitlab.seed.merge_requests import add_merge_request
from webenv_sites.gitlab.seed.milestones import add_milestones
from webenv_sites.gitlab.seed.people import add_users
from webenv_sites.gitlab.seed.projects import add_projects
from webenv_sites.kit.batch import Batch

_TRIGGERING = ("comments", "events")
"""Their triggers update issues and merge requests, which must be there first."""
_SPACED = ("projects", "labels", "milestones", "issues", "merge_requests", "threads", "comments")


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    batch = Batch(spaced=_SPACED)
    community = add_users(batch, world_seed)
    projects = add_projects(batch, world_seed, community, scale)
    signatures = add_signatures(batch, world_seed, community)
    add_namesakes(batch, world_seed, community)
    for project in projects:
        rng = stream(world_seed, "gitlab", "work", project.id)
        project.approvals_required = int(len(project.team) > 2 and rng.random() < 0.25)
        repository = Repository(db, project.id)
        mentions = Mentions()
        backlog = Backlog(rng, project, mentions)
        story = History(repository, batch, rng, community, project, backlog, signatures).play()
        plan = add_milestones(batch, rng, project, story.releases)
        add_issues(batch, rng, community, project, plan, backlog)
        for proposal in story.proposals:
            add_merge_request(batch, rng, repository, project, plan, proposal, mentions)
        mentions.add_events(batch, project)
    add_forks(db, batch, world_seed, community, projects)
    batch.write(db, last=_TRIGGERING)
    for project in projects:
        db.update("projects", project.id, approvals_required=project.approvals_required)
