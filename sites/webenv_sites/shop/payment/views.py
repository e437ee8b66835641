"""Choosing a card. The token in the address stands in for both the login and the CSRF token."""

from pathlib import Path

from starlette.responses import Response

from webenv_sites.kit import NotFound, Router, Visit, WebApp
from webenv_sites.kit.fields import Checkbox, Radios
from webenv_sites.shop.cards import NEW_CARD, card_name, expiry_text, new_card, payment_problem, saved_cards
from webenv_sites.shop.checkout import Checkout

router = Router()


def _checkout(visit: Visit, token: str) -> Checkout:
    if checkout := Checkout.paying_with(visit.db, token):
        return checkout
    raise NotFound("This payment is finished or has expired. Return to the shop's checkout.")


@router.get("/")
def about(visit: Visit) -> Response:
    return visit.render("about.html")


@router.form("/pay/{token}")
def choose_card(visit: Visit, token: str) -> Response:
    checkout = _checkout(visit, token)
    if checkout.card and not visit.is_post:
        return visit.render("accepted.html", card=card_name(checkout.card))
    saved = {card.id: card for card in saved_cards(visit.db, checkout.customer_id or 0)}
    options = {key: f"{card_name(card)}, expires {expiry_text(card)}" for key, card in saved.items()}
    choice = Radios("Pay with", options={**options, "new": "A new card"}, default=next(iter(saved), "new"))
    form = visit.form({"card": choice, **NEW_CARD, "save": Checkbox("Save this card to my account")})
    is_new = form["card"] == "new"
    if not is_new:
        form.ignore(*NEW_CARD)
    if form.accepted:
        card = new_card(form) if is_new else dict(saved[form["card"]])
        if not (problem := payment_problem(card)):
            checkout.save(visit.db, card=card, save_card=is_new and form["save"])
            return visit.redirect(visit.path)
        form.reject("number" if is_new else "card", problem)
    return visit.render("card.html", form=form)


@router.post("/pay/{token}/change")
def change_card(visit: Visit, token: str) -> Response:
    _checkout(visit, token).save(visit.db, card=None, save_card=False)
    return visit.redirect(f"/pay/{token}")


PAYMENT_APP = WebApp(Path(__file__).parent, "shop", [router])
