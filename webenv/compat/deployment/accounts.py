"""Who signs in where. The defaults are the benchmarks' published fixture accounts."""

from dataclasses import dataclass, field

from webenv.compat.deployment.addresses import setting, variable_of

_FIXTURES = {
    "shopping": ("emma.lopez@gmail.com", "Password.123"),
    "shopping_admin": ("admin", "admin1234"),
    "reddit": ("MarvelsGrantMan136", "test1234"),
    "gitlab": ("byteblaze", "hello1234"),
    "classifieds": ("blake.sullivan@gmail.com", "Password.123"),
}


@dataclass(frozen=True)
class Account:
    username: str
    password: str = field(repr=False)


def account_of(site: str) -> Account | None:
    """`REDDIT_USERNAME` and `REDDIT_PASSWORD` replace a default, or give one to a site that has none."""
    username, password = _FIXTURES.get(site, ("", ""))
    username = setting(f"{variable_of(site)}_USERNAME") or username
    return Account(username, setting(f"{variable_of(site)}_PASSWORD") or password) if username else None
