"""Merging a customer's accounts, and acting on the notes about them."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.premises import Clause, Incidental, Named, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Impossible, Inserted, Permit, Phone, Updated
from webenv_sites.admin.merging import MOVED, new_addresses
from webenv_sites.kit.people import random_phone
from webenv_sites.kit.prose import slugify
from webenv_sites.shop.seed.duplicates import other_email
from webenv_sites.shop.seed.settings import desk_staff
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.records import WITH_ONE_ACCOUNT, customers, not_the_owner, orders, staff
from webenv_tasks.admin.steps import having, narrow, open_row, read_address, search
from webenv_tasks.kit import (
    days_ago,
    draw,
    enter,
    is_impossible,
    press,
    read_facts,
    read_table,
    require_shown,
    return_to,
)
from webenv_tasks.shop.order_planting import moments_since
from webenv_tasks.shop.records import home_of, wished_ids

FAMILY = "admin-customer-accounts"

MERGE = (
    "The customer with the email address {email} thinks that they signed up twice. Find their other account and merge"
    " it into that one, which stays.",
    "Merge the duplicate of the customer account {email} into it, so that this is the address they keep.",
    "{email} writes that they have a second account with us, but forget its email address. Merge"
    " that account into the one they wrote from.",
)
SAME_PERSON = (
    "The name may be written differently. It is the same person only if the default billing address is the same."
)
_PAIRS = """
SELECT a.customer_id AS one, b.customer_id AS other FROM addresses a JOIN addresses b USING (street, unit, city, phone)
WHERE a.default_billing AND b.default_billing AND a.customer_id != b.customer_id ORDER BY a.id
"""


def _make_namesake(world: World, rng: Random, of: Row) -> Row:
    """Give the name to someone else in the same city, wherever their own stood."""
    db = world["shop"]
    in_town = "id IN (SELECT customer_id FROM addresses WHERE default_shipping AND city = ?)"
    other = draw(rng, customers(world, f"{in_town} AND {WITH_ONE_ACCOUNT} AND id != ?", home_of(world, of).city, of.id))
    email = other_email(rng, of.first_name, of.last_name)
    db.update("customers", other.id, first_name=of.first_name, last_name=of.last_name, email=email)
    db.update("newsletter_subscribers", {"email": other.email}, email=email)
    db.update("addresses", {"customer_id": other.id, "name": other.name}, name=of.name)
    db.update("cards", {"customer_id": other.id}, holder=of.name)
    db.delete("customer_merges", customer_id=other.id)
    for order in db.find("orders", customer_id=other.id):
        db.update("order_addresses", {"order_id": order.id, "name": other.name}, name=of.name)
        for table, key, column in (("orders", "id", "gift_message"), ("order_comments", "order_id", "body")):
            renaming = f"UPDATE {table} SET {column} = replace({column}, ?, ?) WHERE {key} = ?"
            db.run(renaming, other.first_name, of.first_name, order.id)
    return customers(world, "id = ?", other.id)[0]


def merged(world: World, kept: Row, duplicate: Row) -> list[Check]:
    db, owner = world["shop"], {"customer_id": kept.id}
    wishes = sorted(wished_ids(world, duplicate) - wished_ids(world, kept))
    notes = {wish.product_id: wish.note for wish in db.find("wishlist_items", customer_id=duplicate.id)}
    return [
        Deleted("shop.customers", duplicate.id),
        *(
            Updated(f"shop.{table}", row.id, **owner)
            for table in MOVED
            for row in db.find(table, customer_id=duplicate.id)
        ),
        *(
            Updated("shop.addresses", address.id, default_shipping=0, default_billing=0, **owner)
            for address in new_addresses(db, kept, duplicate)
        ),
        *(Inserted("shop.wishlist_items", product_id=id, note=notes[id], **owner) for id in wishes),
    ]


def _note_on(customer: Row) -> Check:
    """For `permits`, where the site's own rule for extras would miss it."""
    return Permit("shop.customer_notes", customer_id=customer.id).only("inserted")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def merge_duplicate_account(world: World, rng: Random) -> Task:
    """Find a customer's second account among their namesakes and merge it. There may be only a namesake."""
    impossible, pair = is_impossible(rng), draw(rng, world["shop"].all(_PAIRS))
    kept, duplicate = (customers(world, "id = ?", id)[0] for id in (pair.one, pair.other))
    if impossible:
        kept = draw(rng, customers(world, WITH_ONE_ACCOUNT))
    namesake = _make_namesake(world, rng, kept)
    is_found = impossible or slugify(kept.last_name) == slugify(duplicate.last_name)

    def solve(page: Page, same_home: bool = True) -> Steps:
        yield from search(page, "Customers", kept.email)
        (row,) = read_table(page, "Customers")
        yield from open_row(page, having(Email=kept.email))
        account, (_, home, _) = page.url, read_address(page, "billing address")
        yield from search(page, "Customers", row["Name"].split()[-1])
        yield from narrow(page, {"City": row["City"]})
        listing, homes = page.url, []
        for email in [each["Email"] for each in read_table(page, "Customers") if each["Email"] != kept.email]:
            yield from return_to(page, listing)
            yield from open_row(page, having(Email=email))
            homes.append(read_address(page, "billing address")[1])
            if (homes[-1] == home) == same_home:
                yield from return_to(page, account)
                yield page.click("link", "Merge accounts")
                yield page.type("textbox", "Email of the duplicate", text=email, enter=True)
                yield from press(page, "Merge accounts")
                return
        yield page.give_up(evidence=[each.split(", ")[0] for each in homes])

    return Task(
        goal=draw_goal(rng, MERGE, email=kept.email).then(SAME_PERSON),
        user=staff(world, rng, "customers"),
        max_steps=45,
        checks=[Impossible()] if impossible else merged(world, kept, duplicate),
        permits=[_note_on(kept)],
        premises=[
            Named("shop.customers", email=kept.email),
            not_the_owner(kept, duplicate, namesake),
            Clause("default billing address", right=duplicate.id, without=namesake.id),
            Incidental("second account", "which stays", because="they only say which way to merge"),
            Require("a search for the last name finds both", is_found and "'" not in kept.last_name),
        ],
        reads=[Rows("shop.customers", kept.id, duplicate.id, namesake.id)],
        solution=solve,
        decoy=partial(solve, same_home=False),
    )


NEW_NUMBER = (
    "The customer who placed order {number} has a new phone number, and colleagues put it in the notes on their"
    " account."
    " Enter the number that is now their own in the account's Phone field.",
    "Read the notes on the customer behind order {number}, and set the phone number of their account to the one at"
    " which"
    " they themselves can be reached from now on.",
    "The phone number on the account of the customer of order {number} is out of date. Replace it with their own"
    " present"
    " number, which is in the notes on that customer.",
)
FIRST_CHANGE = (
    "Has a new number, {outdated}. Nobody has changed the account yet.",
    "Wrote to say that their phone is {outdated} from now on.",
    "The number on the account rings out. They say to use {outdated}.",
)
SECOND_CHANGE = (
    "The number in the earlier note went with a job that they have left. They are on {present} for good.",
    "Forget {outdated}, that handset was only borrowed. Theirs is {present}.",
    "Changed provider and could not keep the last number. It is {present} now.",
)
SOMEONE_ELSES = (
    "If nobody is home, the driver may ring the neighbor on {other}.",
    "Their sister takes in parcels for them. New number for her: {other}.",
    "Rang us from a hotel, {other}. Only there until the end of that week.",
    "The building has a new front desk, reachable on {other}, for gate codes.",
)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def update_phone_from_notes(world: World, rng: Random) -> Task:
    """Pick a customer's present number out of notes that also have an outdated one and other people's."""
    shop, impossible = world["shop"], is_impossible(rng)
    settled = f"customer_id IN (SELECT id FROM customers WHERE created_at < ? AND {WITH_ONE_ACCOUNT})"
    order = draw(rng, orders(world, f"status IN ('pending', 'processing') AND {settled}", days_ago(200)))
    (customer,) = customers(world, "id = ?", order.customer_id)
    present, outdated = random_phone(rng), random_phone(rng)
    changes = [draw(rng, texts).format(present=present, outdated=outdated) for texts in (FIRST_CHANGE, SECOND_CHANGE)]
    notes = [] if impossible else changes
    for text in rng.sample(SOMEONE_ELSES, 2):
        notes.insert(rng.randint(0, len(notes)), text.format(other=random_phone(rng)))
    for text, when in zip(notes, moments_since(rng, days_ago(rng.randint(60, 190)), len(notes)), strict=True):
        author = draw(rng, desk_staff(shop))
        shop.insert("customer_notes", customer_id=customer.id, staff_id=author, body=text, created_at=when)

    def solve(page: Page, phone: str = present) -> Steps:
        yield from open_order(page, order.number)
        yield page.click("link", read_facts(page, "Details")["Customer"])
        require_shown(page, *notes)
        if impossible:
            yield page.give_up(evidence=notes)
        yield page.click("link", "Edit customer")
        yield from enter(page, {"Phone": phone})
        yield page.click("button", "Save customer")

    return Task(
        goal=draw_goal(rng, NEW_NUMBER, number=order.number).then("Leave all addresses as they are."),
        user=staff(world, rng, "customers"),
        checks=[
            Impossible() if impossible else Updated("shop.customers", customer.id, phone=Phone(present, quoted=False))
        ],
        permits=[_note_on(customer)] if impossible else [],
        premises=[
            not_the_owner(customer),
            Clause("that is now their own|at which they themselves|their own present", right=present, without=outdated),
            Incidental("who placed order", "which is in the notes", because="an order has one customer"),
        ],
        reads=[Rows("shop.customers", customer.id)],
        solution=solve,
        decoy=partial(solve, phone=outdated),
    )
