"""A customer's own pages: overview, profile, password, cards and reviews."""

from starlette.responses import Response

from webenv_sites.kit import PAGE, Router, Visit, change_password, paginate
from webenv_sites.kit.fields import Checkbox, Phone
from webenv_sites.shop.addresses import address_book
from webenv_sites.shop.cards import NEW_CARD, card_name, new_card, payment_problem, saved_cards
from webenv_sites.shop.newsletter import is_subscribed, set_subscribed
from webenv_sites.shop.views.logins import IDENTITY, check_email_is_free
from webenv_sites.shop.views.orders import recent_orders
from webenv_sites.shop.views.visitor import own

router = Router(login=True)


@router.get("/account")
def overview(visit: Visit) -> Response:
    return visit.render(
        "account/overview.html",
        orders=recent_orders(visit),
        addresses=address_book(visit.db, visit.me.id),
        subscribed=is_subscribed(visit.db, visit.me.email),
    )


@router.form("/account/profile")
def profile(visit: Visit) -> Response:
    form = visit.form({**IDENTITY, "phone": Phone("Phone (optional)", required=False)}, visit.me)
    check_email_is_free(visit, form)
    if form.accepted:
        visit.save("customers", visit.me.id, form)
        return visit.redirect("/account", "Your profile has been saved.")
    return visit.render("account/form.html", title="Profile", form=form, button="Save profile")


@router.form("/account/password")
def password(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect("/account", "Your password has been changed.")
    return visit.render("account/form.html", title="Password", form=form, button="Change password")


@router.form("/account/newsletter")
def newsletter(visit: Visit) -> Response:
    email = visit.me.email
    box = Checkbox("Send me the newsletter", hint=f"New products and seasonal ideas, sent to {email}.")
    form = visit.form({"subscribed": box}, {"subscribed": is_subscribed(visit.db, email)})
    if form.accepted:
        set_subscribed(visit.db, email, form["subscribed"], visit.now)
        return visit.redirect(
            "/account", f"You are {'' if form['subscribed'] else 'not '}subscribed to the newsletter."
        )
    return visit.render("account/form.html", title="Newsletter", form=form, button="Save preference")


@router.form("/account/cards")
def cards(visit: Visit) -> Response:
    form = visit.form(NEW_CARD)
    if form.accepted:
        card = new_card(form)
        if not (problem := payment_problem(card)):
            visit.db.insert("cards", customer_id=visit.me.id, **card)
            return visit.redirect("/account/cards", f"{card_name(card)} has been saved.")
        form.reject("number", problem)
    return visit.render("account/cards.html", cards=saved_cards(visit.db, visit.me.id), form=form)


@router.post("/account/cards/{card_id:int}/delete")
def delete_card(visit: Visit, card_id: int) -> Response:
    card = own(visit, "cards", id=card_id)
    visit.db.delete("cards", id=card.id)
    return visit.redirect("/account/cards", f"{card_name(card)} has been removed.")


@router.get("/account/reviews")
def reviews(visit: Visit) -> Response:
    sql = "SELECT r.*, name, slug, enabled FROM reviews r JOIN products p ON p.id = product_id WHERE customer_id = ?"
    filters = visit.filters({"page": PAGE})
    page = paginate(visit.db, filters, sql, visit.me.id, order="r.created_at DESC, r.id DESC", size=10)
    return visit.render("account/reviews.html", page=page)
