"""The matchers that templates grade written text with."""

import pytest

from webenv_tasks.forum.checks import naming
from webenv_tasks.kit.matchers import Extended, Listed, link_to

CASES = [
    (
        Extended("One.\n\n- Two", "Edit: three."),
        ["One.\n\n- Two\n\nEdit: three.", "One.\n- Two\nedit: three."],
        ["Edit: three.", "One. - Two\nEdit: three.", "Edit: three.\nOne.\n- Two", "One.\n- Two\nEdit: three.\nMore"],
    ),
    (
        Listed(["Too loud", "5 stars, really"]),
        ["Too loud\n5 stars, really", '1. "5 stars, really"\n\n2. too loud.', "- Too loud\n* 5 stars, really"],
        ["Too loud", "Too loud\nToo loud", "Too loud, 5 stars, really", "Too loud\n5 stars, really\nFine", ""],
    ),
    (
        link_to("http://shop.test/p/lamp"),
        ["https://SHOP.test/p/lamp/", "http://shop.test/p/lamp#reviews"],
        ["", "http://shop.test/p/lamp-2", "http://shop.test/p/lamp?stars=1", "http://forum.test/p/lamp"],
    ),
    (
        naming("Photo by", "ann.lee"),
        ["Photo by ann.lee", "photo by: u/ann.lee.", 'Photo by "@ann.lee"'],
        ["Photo by", "ann.lee", "Photo by ann.lee2", "Photo by annxlee", "Photo by ann.lee or bob"],
    ),
    (naming("Reviewed by", "Ann L."), ["Reviewed by Ann L.", "Reviewed by Ann L"], ["Reviewed by Ann"]),
]


@pytest.mark.parametrize(("matcher", "right", "wrong"), CASES, ids=lambda value: type(value).__name__)
def test_what_passes(matcher, right, wrong):
    assert [text for text in right + wrong if matcher.matches(text)] == right
