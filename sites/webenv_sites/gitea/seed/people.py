"""Accounts, the organisation and its teams."""

from collections.abc import Mapping
from typing import Any

from webenv_sites.gitea.seed.api import Api
from webenv_sites.kit.people import PASSWORD

_UNITS = ("code", "issues", "pulls", "releases", "wiki", "projects")


def email_of(user: str) -> str:
    return f"{user}@example.com"


def add_people(api: Api, company: Mapping[str, Any]) -> dict[str, int]:
    """Returns the teams' ids by name."""
    for user, full_name in company["people"].items():
        account = {"username": user, "full_name": full_name, "email": email_of(user), "password": PASSWORD}
        api.send("POST", "/admin/users", **account, must_change_password=False)
        api.send("PATCH", "/user/settings", user, language="en-US")  # Or the first sign-in would write it.
    owner, *other_owners = company["owners"]
    home = f"/orgs/{api.send('POST', '/orgs', owner, **company['organisation'])['username']}"
    ids = {"Owners": api.send("GET", f"{home}/teams", owner)[0]["id"]}
    for name, team in company["teams"].items():
        rights = {"units_map": {f"repo.{unit}": team["permission"] for unit in _UNITS}}
        ids[name] = api.send("POST", f"{home}/teams", owner, name=name, description=team["about"], **rights)["id"]
    for name, team in {"Owners": {"members": other_owners}, **company["teams"]}.items():
        for user in team["members"]:
            api.send("PUT", f"/teams/{ids[name]}/members/{user}", owner)
    return ids
