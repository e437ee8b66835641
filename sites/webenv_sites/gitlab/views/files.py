"""Browsing a repository's folders and files."""

import posixpath
from dataclasses import dataclass

from markupsafe import Markup
from starlette.responses import JSONResponse, PlainTextResponse, Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.git import Commit, Entry, as_text
from webenv_sites.gitlab.markup import document_text
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import NotFound, Visit, download
from webenv_sites.kit.fields import Checkbox

router = ProjectRouter()

LONGEST_SHOWN = 200_000
_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}
_PROSE = ("", ".md", ".txt", ".rst", ".csv")


@dataclass(frozen=True)
class Place:
    """A path in a repository, at a branch or a commit."""

    project: Project
    ref: str
    commit_id: str
    path: str

    @property
    def is_branch(self) -> bool:
        return self.project.repository.head(self.ref) is not None

    @property
    def trail(self) -> list[tuple[str, str]]:
        """The name and path of each step from the root."""
        names = self.path.split("/") if self.path else []
        return [(name, "/".join(names[: index + 1])) for index, name in enumerate(names)]

    def url(self, page: str, path: str | None = None) -> str:
        return self.project.at(page, self.ref, self.path if path is None else path)

    def inside(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name

    def read(self) -> bytes:
        if (content := self.project.repository.read(self.commit_id, self.path)) is None:
            raise NotFound(f"There is no such file in {self.ref}.")
        return content

    def rendered(self, text: str, folder: str) -> Markup:
        return document_text(text, self.project, self.ref, self.commit_id, folder)


@dataclass(frozen=True)
class Folder:
    place: Place
    entries: list[tuple[Entry, Commit]]
    """Each with the last commit that touched it."""
    latest: Commit
    commit_count: int
    readme: tuple[str, Markup] | None


def locate(project: Project, ref_and_path: str) -> Place:
    if found := project.repository.locate(ref_and_path):
        return Place(project, *found)
    raise NotFound("This project has no such branch or commit.")


def folder_view(place: Place) -> Folder:
    repository = place.project.repository
    if (entries := repository.entries(place.commit_id, place.path)) is None:
        raise NotFound(f"There is no such directory in {place.ref}.")
    log = repository.log(place.commit_id, path=place.path) or [repository.get(place.commit_id)]
    paths = [place.inside(entry.name) for entry in entries]
    last = [next((commit for commit in log if commit.touches(path)), log[0]) for path in paths]
    return Folder(place, list(zip(entries, last, strict=True)), log[0], len(log), _readme(place, entries))


@router.get("/-/tree/{rest:path}")
def tree(visit: Visit, project: Project, rest: str) -> Response:
    place = locate(project, rest)
    if project.repository.read(place.commit_id, place.path) is not None:
        return visit.redirect(place.url("blob"))
    return visit.render("code/tree.html", project=project, folder=folder_view(place))


@router.get("/-/blob/{rest:path}")
def blob(visit: Visit, project: Project, rest: str) -> Response:
    place = locate(project, rest)
    if project.repository.entries(place.commit_id, place.path) is not None:
        return visit.redirect(place.url("tree"))
    content, suffix = place.read(), _suffix(place)
    text = as_text(content) if len(content) <= LONGEST_SHOWN else None
    is_plain = visit.filters({"plain": Checkbox("Source")})["plain"]
    is_document = suffix == ".md" and not is_plain
    log = project.repository.log(place.commit_id, path=place.path)
    return visit.render(
        "code/blob.html",
        project=project,
        place=place,
        size=len(content),
        text=text,
        document=place.rendered(text, posixpath.dirname(place.path)) if text and is_document else None,
        suffix=suffix,
        is_code=suffix not in _PROSE,
        is_picture=suffix in _PICTURES,
        latest=log[0] if log else project.repository.get(place.commit_id),
    )


@router.get("/-/raw/{rest:path}")
def raw(visit: Visit, project: Project, rest: str) -> Response:
    """Text is always served as plain text, so that a committed page cannot run as the site."""
    place = locate(project, rest)
    content, headers = place.read(), {"X-Content-Type-Options": "nosniff"}
    if visit.query.get("inline") != "false":
        if as_text(content) is not None:
            return PlainTextResponse(content, headers=headers)
        if media_type := _PICTURES.get(_suffix(place)):
            return Response(content, media_type=media_type, headers=headers)
    return download(posixpath.basename(place.path), content)


@router.get("/-/find_file/{rest:path}")
def find_file(visit: Visit, project: Project, rest: str) -> Response:
    """Suggestions for the "Find file" box."""
    place, wanted = locate(project, rest), visit.query.get("q").strip().casefold()
    paths = [path for path in project.repository.files(place.commit_id) if wanted in path.casefold()]
    return JSONResponse([{"label": path, "url": place.url("blob", path)} for path in paths[:10]])


def _suffix(place: Place) -> str:
    return posixpath.splitext(place.path)[1].lower()


def _readme(place: Place, entries: list[Entry]) -> tuple[str, Markup] | None:
    for entry in entries:
        if entry.name.lower() in ("readme.md", "readme") and not entry.is_folder:
            content = place.project.repository.objects.content(entry.id)
            if len(content) <= LONGEST_SHOWN and (text := as_text(content)):
                return entry.name, place.rendered(text, place.path)
    return None
