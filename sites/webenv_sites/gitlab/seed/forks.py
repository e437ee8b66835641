"""Forks of public projects, each as its origin was on the day it was made."""

from collections.abc import Sequence

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import stamp
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.seed.basics import LATEST, Project, add_event
from webenv_sites.gitlab.seed.history import MAIN
from webenv_sites.gitlab.seed.people import Community
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import moment


def add_forks(db: Database, batch: Batch, world_seed: int, community: Community, projects: Sequence[Project]) -> None:
    rng = stream(world_seed, "gitlab", "forks")
    for project in projects:
        count = int(rng.random() * (0.9 + 5 * project.size)) if project.visibility == "public" else 0
        days = [moment(rng, project.busy_from, LATEST) for _ in range(count)]
        for user, when in {community.anyone(rng, when): when for when in days}.items():
            if user in project.members:
                continue
            fork_id = batch.add(
                "projects",
                owner_id=user.id,
                group_id=None,
                path=f"{user.username}/{project.facts['project']}",
                name=project.facts["project"],
                description=project.facts["description"],
                topics="",
                visibility="public",
                forked_from_id=project.id,
                created_at=stamp(when),
                updated_at=stamp(when),
            )
            add_event(batch, fork_id, user, "created", when)
            Repository(db, fork_id).create_branch(
                MAIN, main_at(Repository(db, project.id), stamp(when)), protected=True
            )


def main_at(repository: Repository, when: str) -> str:
    commit = repository.get(repository.head(MAIN) or "")
    while commit.parent_id and commit.authored_at > when:
        commit = repository.get(commit.parent_id)
    return commit.id
