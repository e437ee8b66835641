"""Who moderates a forum, and who is banned from it."""

from starlette.responses import Response

from webenv_sites.forum.notices import notify_of_ban
from webenv_sites.forum.rights import BAN_IN_FORCE, Standing, forbid, require_moderator, standing_in
from webenv_sites.forum.views.moderation import REASON, log
from webenv_sites.forum.views.naming import Name, named_member
from webenv_sites.kit import Fields, Router, Visit
from webenv_sites.kit.fields import Date

router = Router(login=True)

_BAN: Fields = {
    "username": Name("Username"),
    "reason": REASON,
    "last_day": Date("Last day", required=False, hint="Optional. Without one, the ban has no end."),
}
_BANNED = f"SELECT b.*, username FROM bans b JOIN users ON id = user_id WHERE forum_id = ? AND {BAN_IN_FORCE}"


def _as_moderator(visit: Visit, name: str) -> Standing:
    require_moderator(standing := standing_in(visit, visit.find("forums", name=name)))
    return standing


@router.form("/f/{name}/bans")
def bans(visit: Visit, name: str) -> Response:
    standing, form = _as_moderator(visit, name), visit.form(_BAN)
    forum, member = standing.forum, named_member(visit, form, "username")
    if member and visit.db.find("moderators", forum_id=forum.id, user_id=member.id):
        form.reject("username", "A moderator cannot be banned.")
    if form["last_day"] and form["last_day"] < visit.today.isoformat():
        form.reject("last_day", "Choose today or a later day.")
    if not (member and form.accepted):
        banned = visit.db.all(f"{_BANNED} ORDER BY username", forum.id, visit.now)
        return visit.render("bans.html", standing=standing, form=form, bans=banned)
    visit.db.delete("bans", forum_id=forum.id, user_id=member.id)
    visit.db.insert("bans", forum_id=forum.id, user_id=member.id, reason=form["reason"], last_day=form["last_day"])
    log(visit, forum, "Banned a member", member.username, form["reason"])
    notify_of_ban(visit, forum, member, form["reason"], form["last_day"])
    return visit.redirect(f"/f/{forum.name}/bans", f"{member.username} is banned from f/{forum.name}.")


@router.post("/f/{name}/bans/{username}/lift")
def lift_ban(visit: Visit, name: str, username: str) -> Response:
    forum, member = _as_moderator(visit, name).forum, visit.find("users", username=username)
    if visit.db.delete("bans", forum_id=forum.id, user_id=member.id):
        log(visit, forum, "Lifted a ban", member.username)
    return visit.redirect(f"/f/{forum.name}/bans", f"{member.username} is no longer banned.")


@router.form("/f/{name}/moderators")
def moderators(visit: Visit, name: str) -> Response:
    standing, form = _as_moderator(visit, name), visit.form({"username": Name("Username")})
    forum, member = standing.forum, named_member(visit, form, "username")
    if member and visit.db.find("moderators", forum_id=forum.id, user_id=member.id):
        form.reject("username", "This member is a moderator already.")
    if member and visit.db.first(f"{_BANNED} AND user_id = ?", forum.id, visit.now, member.id):
        form.reject("username", "This member is banned here. Lift the ban first.")
    if not (member and form.accepted):
        return visit.render("moderators.html", standing=standing, form=form)
    visit.db.insert("moderators", forum_id=forum.id, user_id=member.id)
    log(visit, forum, "Appointed a moderator", member.username)
    return visit.redirect(f"/f/{forum.name}/moderators", f"{member.username} is now a moderator.")


@router.post("/f/{name}/moderators/{username}/dismiss")
def dismiss(visit: Visit, name: str, username: str) -> Response:
    forum, member = _as_moderator(visit, name).forum, visit.find("users", username=username)
    forbid("The founder stays a moderator." if member.id == forum.founder_id else "")
    forbid("" if visit.me.id in (forum.founder_id, member.id) else "Only the founder can dismiss another moderator.")
    if visit.db.delete("moderators", forum_id=forum.id, user_id=member.id):
        log(visit, forum, "Dismissed a moderator", member.username)
    onward = "" if member.id == visit.me.id else "/moderators"
    return visit.redirect(f"/f/{forum.name}{onward}", f"{member.username} is no longer a moderator.")
