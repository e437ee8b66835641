"""Every template passes the audit on one seed. `make audit` goes deeper."""

import json
from pathlib import Path

import pytest

from webenv import registry
from webenv.audit import audit
from webenv.task import EXTERNAL

TEMPLATES = [each for each in registry.templates() if EXTERNAL not in each.tags]


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.id)
def test_template_is_sound(template):
    problems = audit([template], seeds=[0])
    assert not problems, "\n".join(map(str, problems))


@pytest.mark.parametrize(("site", "least"), [("shop", 24), ("admin", 36), ("forum", 22), ("gitlab", 36)])
def test_every_family_of_a_site_has_a_template(site, least):
    families = json.loads((Path(__file__).parent / "families.json").read_text("utf-8"))
    templates = registry.templates(site)
    assert {each["family"] for each in families if each["site"] == site} <= {each.family for each in templates}
    assert len(templates) >= least
