"""`url_match`"""

from urllib.parse import parse_qs, urlparse

from webenv.compat.tasks.evaluation import OR, Evaluation
from webenv.grading import Finding


def url_finding(url: str, wanted: Evaluation, visual: bool) -> Finding:
    references = wanted.reference_url.split(OR)
    if not visual:
        return Finding(_holds_path_and_query(url, references), f"a URL that holds {wanted.reference_url}", url)
    found, *references = (each.replace("localhost", "127.0.0.1").removesuffix("/") for each in (url, *references))
    if wanted.url_note == "GOLD in PRED":
        return Finding(any(each in found for each in references), f"a URL that holds {wanted.reference_url}", url)
    return Finding(found in references, f"the URL {wanted.reference_url}", url)


def _holds_path_and_query(url: str, references: list[str]) -> bool:
    """A path is a substring, so /issues/8 accepts /issues/85. The queries of all alternatives are pooled."""
    found, *wanted = (urlparse(each.rstrip("/")) for each in (url, *references))
    pooled: dict[str, set[str]] = {}
    for reference in wanted:
        for key, values in parse_qs(reference.query).items():
            pooled.setdefault(key, set()).update(values)
    query = parse_qs(found.query)
    has_path = any(each.netloc + each.path in found.netloc + found.path for each in wanted)
    return has_path and all(values.intersection(query.get(key, ())) for key, values in pooled.items())
