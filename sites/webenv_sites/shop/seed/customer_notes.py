"""What staff have noted about customers, and the accounts that they have merged."""

from collections.abc import Sequence

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import moment, pick, shuffled
from webenv_sites.shop.seed.customers import Customer
from webenv_sites.shop.seed.duplicates import second_identity
from webenv_sites.shop.seed.sales_words import sales_words, write_one
from webenv_sites.shop.seed.settings import desk_staff


def add_customer_notes(db: Database, world_seed: int, customers: Sequence[Customer]) -> None:
    rng, staff = stream(world_seed, "shop", "customer notes"), desk_staff(db)
    notes, merges = [], []
    for customer in customers:
        if rng.random() < (0.6 if customer.is_regular else 0.1):
            for pattern in shuffled(rng, sales_words()["customer_notes"]["any"])[: pick(rng, (1, 1, 2, 3))]:
                written = {"staff_id": pick(rng, staff), "created_at": stamp(moment(rng, customer.created_at, START))}
                notes.append({"customer_id": customer.id, "body": write_one(rng, [pattern]), **written})
        if not customer.is_duplicate and rng.random() < 0.01:
            gone, merged_at = second_identity(rng, customer.person), stamp(moment(rng, customer.created_at, START))
            merges.append({"customer_id": customer.id, "name": gone.name, "email": gone.email, "merged_at": merged_at})
    db.insert_many("customer_notes", sorted(notes, key=lambda note: str(note["created_at"])))
    db.insert_many("customer_merges", merges)
