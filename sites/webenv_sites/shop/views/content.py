"""Content pages, the contact form and the newsletter's sign-up."""

from starlette.responses import Response

from webenv_sites.kit import Fields, Router, Visit
from webenv_sites.kit.fields import Choice, Email, File, LongText, Text
from webenv_sites.shop.newsletter import set_subscribed
from webenv_sites.shop.orders import order_number

router = Router()

TOPICS = (
    "Order or delivery",
    "Return or refund",
    "Coupon or price",
    "Product question",
    "My account",
    "Something else",
)
_CONTACT: Fields = {
    "name": Text("Name"),
    "email": Email("Email"),
    "topic": Choice("Topic", options=TOPICS),
    "order_number": Text(
        "Order number (optional)",
        required=False,
        pattern="#?[0-9]{1,9}",
        mismatch="An order number has up to 9 digits.",
    ),
    "message": LongText("Message"),
    "attachment": File(
        "Attachment (optional)",
        required=False,
        suffixes=(".jpg", ".jpeg", ".png", ".pdf", ".txt", ".csv"),
        hint="A picture, PDF, text or CSV file of up to 2 MB.",
    ),
}


@router.get("/pages/{slug}")
def content_page(visit: Visit, slug: str) -> Response:
    return visit.render("page.html", page=visit.find("pages", slug=slug, enabled=1))


@router.form("/contact")
def contact(visit: Visit) -> Response:
    user = visit.user
    form = visit.form(_CONTACT, user and {"name": f"{user.first_name} {user.last_name}", "email": user.email})
    upload = form["attachment"]
    if form.accepted:
        visit.db.insert(
            "contact_messages",
            customer_id=user and user.id,
            order_number=form["order_number"] and order_number(form["order_number"].lstrip("#")),
            attachment_name=upload and upload.name,
            attachment=upload and upload.content,
            created_at=visit.now,
            **{name: form[name] for name in ("name", "email", "topic", "message")},
        )
        return visit.redirect("/contact", "Thank you. Your message has been sent, and we will reply by email.")
    if upload:
        # No page can fill in a file field, so without this the file would be dropped unnoticed.
        form.reject("attachment", f"Choose {upload.name} again before you send the message.")
    return visit.render("contact.html", form=form)


@router.form("/newsletter")
def newsletter(visit: Visit) -> Response:
    form = visit.form({"email": Email("Email")}, visit.user)
    if form.accepted:
        set_subscribed(visit.db, form["email"], True, visit.now)
        return visit.back("/", f"{form['email']} is subscribed to the newsletter.")
    return visit.render("newsletter.html", form=form)
