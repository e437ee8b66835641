"""The order in which the code host's tables are filled."""

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.seed.forks import add_forks
from webenv_sites.gitlab.seed.history import add_history
from webenv_sites.gitlab.seed.issues import add_issues
from webenv_sites.gitlab.seed.merge_requests import add_merge_request
from webenv_sites.gitlab.seed.milestones import add_milestones
from webenv_sites.gitlab.seed.people import add_users
from webenv_sites.gitlab.seed.projects import add_projects
from webenv_sites.kit.batch import Batch

_TRIGGERING = ("comments", "events")
"""Their triggers update issues and merge requests, which must be there first."""


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    batch = Batch()
    community = add_users(batch, world_seed)
    projects = add_projects(batch, world_seed, community, scale)
    for project in projects:
        rng = stream(world_seed, "gitlab", "work", project.id)
        story = add_history(db, batch, rng, community, project)
        plan = add_milestones(batch, rng, project, story.releases)
        closes = add_issues(batch, rng, community, project, plan, story.proposals)
        repository = Repository(db, project.id)
        for proposal in story.proposals:
            add_merge_request(batch, rng, repository, project, plan, proposal, closes.get(proposal.number, []))
    add_forks(db, batch, world_seed, community, projects)
    batch.write(db, last=_TRIGGERING)
