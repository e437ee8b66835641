"""The address book."""

from starlette.responses import Response

from webenv_sites.kit import Fields, Form, NotFound, Router, Visit
from webenv_sites.kit.fields import Checkbox
from webenv_sites.shop.addresses import ADDRESS, DEFAULTS, address_book, make_default, one_line
from webenv_sites.shop.views.visitor import own

router = Router(login=True)

_FIELDS: Fields = {
    **ADDRESS,
    **{column: Checkbox(f"Use as my default {kind} address") for kind, column in DEFAULTS.items()},
}


@router.get("/account/addresses")
def addresses(visit: Visit) -> Response:
    return visit.render("account/addresses.html", addresses=address_book(visit.db, visit.me.id), one_line=one_line)


@router.form("/account/addresses/new")
def add(visit: Visit) -> Response:
    me = visit.me
    form = visit.form(_FIELDS, {"name": f"{me.first_name} {me.last_name}", "phone": me.phone})
    if form.accepted:
        return _saved(visit, form, visit.db.insert("addresses", customer_id=me.id, **form.values))
    return visit.render("account/address.html", title="Add an address", form=form)


@router.form("/account/addresses/{address_id:int}")
def edit(visit: Visit, address_id: int) -> Response:
    form = visit.form(_FIELDS, own(visit, "addresses", id=address_id))
    if form.accepted:
        visit.save("addresses", address_id, form)
        return _saved(visit, form, address_id)
    return visit.render("account/address.html", title="Edit address", form=form)


@router.post("/account/addresses/{address_id:int}/default/{kind}")
def set_default(visit: Visit, address_id: int, kind: str) -> Response:
    if kind not in DEFAULTS:
        raise NotFound
    make_default(visit.db, visit.me.id, own(visit, "addresses", id=address_id).id, kind)
    return visit.redirect("/account/addresses", f"Your default {kind} address has been changed.")


@router.post("/account/addresses/{address_id:int}/delete")
def delete(visit: Visit, address_id: int) -> Response:
    visit.db.delete("addresses", id=own(visit, "addresses", id=address_id).id)
    return visit.redirect("/account/addresses", "The address has been deleted.")


def _saved(visit: Visit, form: Form, address_id: int) -> Response:
    for kind, column in DEFAULTS.items():
        if form[column]:
            make_default(visit.db, visit.me.id, address_id, kind)
    return visit.redirect("/account/addresses", "The address has been saved.")
