"""Committing from the browser: editing, adding, uploading and deleting files."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace

from starlette.responses import JSONResponse, Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.fields import Source
from webenv_sites.gitlab.git import LICENCES, GitError, as_text, check_path
from webenv_sites.gitlab.pushes import Files, commit_files
from webenv_sites.gitlab.views.files import LONGEST_SHOWN, Place, locate
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import Fields, Form, HttpError, NotFound, Visit
from webenv_sites.kit.fields import File, LongText, Text

router = ProjectRouter(login=True)

_PATH = Text("File name", longest=255)
_CONTENT = Source("File content", longest=LONGEST_SHOWN)


@router.form("/-/edit/{rest:path}")
def edit_file(visit: Visit, project: Project, rest: str) -> Response:
    place = _on_branch(project, rest)
    content = place.read()
    if len(content) > LONGEST_SHOWN or (text := as_text(content)) is None:
        raise HttpError(400, "This file is binary, or too large for the editor. Upload a new version instead.")
    fields = {"path": _PATH, "content": _CONTENT, "opened": Text("Version", required=False)}
    initial = {"path": place.path, "content": text, "opened": _blob_id(place)}
    form = _form(visit, place, fields, f"Update {posixpath.basename(place.path)}", initial)
    path = form["path"] if "path" in form.changes else place.path
    if "opened" in form.changes:
        form.reject("content", "The file has changed since you opened it. Commit again to overwrite that change.")
        form.entered["opened"] = initial["opened"]
    if form.accepted and path != place.path:
        _check_free(form, "path", place, path)
    if "content" in form.changes:
        text = form["content"].replace("\n", "\r\n") if "\r\n" in text else form["content"]
    if branch := _commit(visit, place, form, {place.path: None, path: text}, "content"):
        return visit.redirect(project.at("blob", branch, path), "Your changes were committed.")
    return _page(visit, place, form, "Edit file", place.url("blob"))


@router.form("/-/new/{rest:path}")
def new_file(visit: Visit, project: Project, rest: str) -> Response:
    place = _in_folder(project, rest)
    name = visit.query.get("file_name")
    form = _form(visit, place, {"path": _PATH, "content": _CONTENT}, "Add new file", {"path": name})
    path = place.inside(form["path"].lstrip("/"))
    if form.accepted:
        _check_free(form, "path", place, path)
    if branch := _commit(visit, place, form, {path: form["content"]}, "path"):
        return visit.redirect(project.at("blob", branch, path), "The file was created.")
    return _page(visit, place, form, "New file", _folder_url(place))


@router.form("/-/new_dir/{rest:path}")
def new_directory(visit: Visit, project: Project, rest: str) -> Response:
    place = _in_folder(project, rest)
    name = Text("Directory name", longest=200, hint="Git keeps no empty directories, so it gets a file named .gitkeep.")
    form = _form(visit, place, {"path": name}, "Add new directory")
    path = place.inside(form["path"].strip("/"))
    if form.accepted:
        _check_free(form, "path", place, path)
    if branch := _commit(visit, place, form, {f"{path}/.gitkeep": ""}, "path"):
        return visit.redirect(project.at("tree", branch, path), "The directory was created.")
    return _page(visit, place, form, "New directory", _folder_url(place))


@router.form("/-/upload/{rest:path}")
def upload_file(visit: Visit, project: Project, rest: str) -> Response:
    place = _in_folder(project, rest)
    chooser = File("File", suffixes=("",), hint="At most 2 MB. It replaces a file of the same name.")
    form = _form(visit, place, {"file": chooser}, "Upload new file")
    if form.accepted:
        path = place.inside(form["file"].name)
        if branch := _commit(visit, place, form, {path: form["file"].content}, "file"):
            return visit.redirect(project.at("blob", branch, path), "The file was uploaded.")
    return _page(visit, place, form, "Upload file", _folder_url(place))


@router.form("/-/delete/{rest:path}")
def delete_file(visit: Visit, project: Project, rest: str) -> Response:
    place = _on_branch(project, rest)
    place.read()
    form = _form(visit, place, {}, f"Delete {posixpath.basename(place.path)}")
    if branch := _commit(visit, place, form, {place.path: None}, "message"):
        return visit.redirect(project.at("tree", branch), "The file was deleted.")
    return _page(visit, place, form, "Delete file", place.url("blob"))


@router.get("/-/templates/licenses/{key}")
def licence_template(visit: Visit, project: Project, key: str) -> Response:
    if key not in LICENCES:
        raise NotFound
    text = LICENCES[key].text(visit.clock.now.year, project.namespace_name)
    return JSONResponse({"name": "LICENSE", "content": text})


def _on_branch(project: Project, rest: str) -> Place:
    project.require("push")
    place = locate(project, rest)
    if not place.is_branch:
        raise NotFound("Files can only be changed on a branch.")
    return place


def _in_folder(project: Project, rest: str) -> Place:
    """In an empty repository, the place has no commit."""
    project.require("push")
    if rest == project.default_branch and not project.repository.branches():
        return Place(project, rest, "", "")
    place = _on_branch(project, rest)
    if project.repository.entries(place.commit_id, place.path) is None:
        raise NotFound(f"There is no such directory in {place.ref}.")
    return place


def _folder_url(place: Place) -> str:
    return place.url("tree") if place.commit_id else place.project.url


def _blob_id(place: Place) -> str:
    """Empty if nothing is at the path."""
    repository = place.project.repository
    entry = repository.find(place.commit_id, place.path) if place.commit_id else None
    return entry.id if entry else ""


def _check_free(form: Form, name: str, place: Place, path: str) -> None:
    try:
        check_path(path)
    except GitError as error:
        form.reject(name, str(error))
    if _blob_id(replace(place, path=path)):
        form.reject(name, f"“{path}” already exists.")


def _form(visit: Visit, place: Place, fields: Fields, message: str, initial: Mapping[str, str] | None = None) -> Form:
    may_push = place.project.can_push_to(place.ref)
    hint = "Enter a new name to start a branch." if may_push else f"{place.ref} is protected, so start a new branch."
    commit = {
        "message": LongText("Commit message", longest=2000, default=message),
        "branch": Text("Target branch", longest=255, default=place.ref if may_push else "", hint=hint),
    }
    return visit.form({**fields, **commit}, initial)


def _commit(visit: Visit, place: Place, form: Form, files: Files, blamed: str) -> str | None:
    """Commit an accepted form, and return the branch. What Git refuses is put beside the field `blamed`."""
    if not form.accepted:
        return None
    project, branch = place.project, str(form["branch"])
    try:
        if branch != place.ref and not place.commit_id:
            raise GitError(f"The first commit must go to {place.ref}.")
        if branch != place.ref:
            project.repository.create_branch(branch, place.commit_id)
        if not project.can_push_to(branch):
            raise GitError(f"Only maintainers can commit to {branch}. Enter the name of a new branch.")
    except GitError as error:
        form.reject("branch", str(error))
        return None
    try:
        commit_files(visit, project, branch, files, form["message"])
    except GitError as error:
        form.reject(blamed, str(error))
        return None
    return branch


def _page(visit: Visit, place: Place, form: Form, title: str, back: str) -> Response:
    return visit.render(
        "code/editor.html", project=place.project, place=place, form=form, title=title, back=back, licences=LICENCES
    )
