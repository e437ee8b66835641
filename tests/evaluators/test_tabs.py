import pytest

from support.small_store import passes, verdict_on
from webenv.outcome import FormState, TabState
from webenv_evaluators import Among, AtPage, Containing, SameText, Unsent

SHOP = "http://shop.test"
SEARCH = AtPage(f"{SHOP}/search", q=SameText("red mug")).defaults(sort="relevance").ignoring("view")


def tabs(*urls):
    """The last is active."""
    return [TabState(SHOP + url if url[0] == "/" else url, active=url is urls[-1]) for url in urls]


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        (
            AtPage(f"{SHOP}/reports/sales"),
            ["/reports/sales", "/reports/sales/", "/reports/sales#top", "/reports/sales?page=1&from="],
            [
                "/reports/salesxyz",
                "/search?q=/reports/sales",
                "/reports/sales/1",
                "/reports%2Fsales",
                "/reports/sales?page=2",
                "/reports/sales?from=2020",
                "http://admin.shop.test/reports/sales",
                "http://shop.test:81/reports/sales",
                "http://shop.test@forum.test/reports/sales",
                "about:blank",
                "http://[",
            ],
        ),
        (
            SEARCH,
            ["/search?q=red+mug", "/search?sort=relevance&q=Red%20Mug&view=list"],
            ["/search", "/search?q=red+mugs", "/search?q=red+mug&sort=price", "/search?q=red+mug&q=jug"],
        ),
        (AtPage(f"{SHOP}/c?sort=name").defaults(sort="name"), ["/c", "/c?sort=name"], ["/c?sort=price"]),
        (AtPage(f"{SHOP}/c", page=2), ["/c?page=2"], ["/c", "/c?page=1"]),
        (AtPage(f"{SHOP}/c", low=Among([0, None])), ["/c", "/c?low=0"], ["/c?low=1"]),
        (AtPage(f"{SHOP}/c?tag=a&tag=b"), ["/c?tag=b&tag=a"], ["/c?tag=a", "/c?tag=a&tag=b&tag=c"]),
        (AtPage("http://127.0.0.1:8000"), ["http://127.0.0.1:8000/"], ["http://127.0.0.1:8001/"]),
        (AtPage("http://127.0.0.1:8000/"), ["http://127.0.0.1:8000"], ["http://127.0.0.1/"]),
    ],
)
def test_where_the_active_tab_is(check, right, wrong):
    assert [url for url in right + wrong if passes(check, tabs=tabs(url))] == right


def test_a_tab_in_the_background_counts_only_if_the_check_says_so():
    check = AtPage(f"{SHOP}/a")
    assert not passes(check, tabs=tabs("/a", "/b"))
    assert passes(check.in_any_tab(), tabs=tabs("/a", "/b"))


def test_two_pages_need_two_tabs():
    checks = [AtPage(f"{SHOP}/issues/{number}").in_any_tab() for number in (3, 8)]
    assert passes(checks, tabs=tabs("/issues/3", "/issues/8"))
    assert passes(checks, tabs=tabs("/issues/8", "/issues/3"))
    assert not passes(checks, tabs=tabs("/issues/8"))
    assert not passes([checks[0], checks[0]], tabs=tabs("/issues/3"))


def test_the_verdict_names_the_parameter_that_is_off():
    assert "with sort 'price'" in verdict_on(SEARCH, tabs=tabs("/search?q=red+mug&sort=price")).explain()


def test_a_url_without_a_host_is_refused():
    with pytest.raises(ValueError, match="with a host"):
        AtPage("/cart")


def test_unsent_values_must_all_be_in_the_one_form():
    check = Unsent(f"{SHOP}/contact", message=Containing("refund"), order=482, copy=None)

    def holds(*forms, action="/contact"):
        states = [FormState(SHOP + action, {name: (value,) for name, value in form.items()}) for form in forms]
        return passes(check, tabs=[TabState(SHOP, forms=tuple(states))])

    filled = {"message": "A refund, please", "order": "482", "name": "Ana"}
    assert holds({}, filled)
    assert not holds()
    assert not holds(filled, action="/search")
    assert not holds(filled | {"copy": "on"})
    assert not holds({"message": "refund"}, {"order": "482"})
    assert check.demanded_text() == ["refund"]


@pytest.mark.parametrize(("status", "shown"), [(200, True), (422, True), (403, False), (404, False), (503, False)])
def test_an_error_page_is_not_the_page_at_its_address(status, shown):
    assert passes(AtPage(f"{SHOP}/cart"), tabs=[TabState(f"{SHOP}/cart", active=True, status=status)]) == shown
