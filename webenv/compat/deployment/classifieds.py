"""The one site that resets itself."""

from urllib.parse import urlencode

from webenv.compat.deployment.addresses import setting
from webenv.compat.deployment.http import request
from webenv.errors import EnvError, UsageError

TOKEN_VARIABLE = "CLASSIFIEDS_RESET_TOKEN"


def reset_classifieds(base: str) -> None:
    if not (token := setting(TOKEN_VARIABLE)):
        raise UsageError(f"{TOKEN_VARIABLE} is not set. It is in the site's Compose file.")
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = request("POST", f"{base}/index.php?page=reset", body=urlencode({"token": token}), headers=form)
    if response.status >= 400:
        raise EnvError(f"{base} answered a reset with status {response.status}. Check {TOKEN_VARIABLE}.")
