"""A repository's labels, milestones, issues and pull requests."""

from collections.abc import Mapping, Sequence
from typing import Any

from webenv.seeding import stream
from webenv_sites.gitea.seed.api import Api

_CLOSED_SHARE = 0.25


def fill_tracker(
    api: Api, path: str, content: Mapping[str, Any], company: Mapping[str, Any], crew: Sequence[str]
) -> None:
    rng, home = stream("gitea", path), f"/repos/{path}"
    labels = {
        name: api.send("POST", f"{home}/labels", crew[0], name=name, color=color, description=about)["id"]
        for name, (color, about) in company["labels"].items()
    }
    milestones = [
        api.send("POST", f"{home}/milestones", crew[0], title=title, due_on=f"{day}T23:59:59Z")["id"]
        for title, day in content["milestones"].items()
    ]
    for label, title, body in content["issues"]:
        chosen = [label, *rng.sample(company["further_labels"], rng.randint(0, 2))]
        triage = {"labels": [labels[name] for name in chosen], "milestone": rng.choice([0, *milestones])}
        triage["assignees"] = rng.sample(crew, rng.choice((0, 0, 1)))
        number = api.send("POST", f"{home}/issues", rng.choice(crew), title=title, body=body, **triage)["number"]
        issue = f"{home}/issues/{number}"
        for remark in rng.sample(company["remarks"], rng.randint(0, 2)):
            api.send("POST", f"{issue}/comments", rng.choice(list(company["people"])), body=remark)
        if rng.random() < _CLOSED_SHARE:
            api.send("PATCH", issue, rng.choice(crew), state="closed")
    for pull in content["pulls"]:
        proposal = {"title": pull["title"], "body": f"{pull['commit']}.", "head": pull["branch"], "base": "main"}
        api.send("POST", f"{home}/pulls", rng.choice(crew), **proposal, labels=[labels[pull["label"]]])
