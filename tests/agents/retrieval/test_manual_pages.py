"""tasks/manual_pages.jsonl says which page of a manual explains each template."""

from support.running import TESTS
from webenv import registry
from webenv.task import APPLICATION, EXTERNAL
from webenv_agents.retrieval import MANUALS
from webenv_agents.retrieval.controls import oracle_pages


def test_each_template_has_a_page_in_the_manual_of_each_of_its_sites():
    """For a new template, add a line to the file. Choose its page before you look at what is retrieved."""
    labelled = oracle_pages(str(TESTS.parent / "tasks/manual_pages.jsonl"), MANUALS, "template")
    sites = {name: {passage.page.partition("/")[0] for passage in passages} for name, passages in labelled.items()}
    ours = [one for one in registry.templates() if not {APPLICATION, EXTERNAL} & {*one.tags}]
    # The portal only offers tools, so no page of its manual explains a template.
    assert sites == {one.id: set(one.sites) - {"home"} for one in ours}
