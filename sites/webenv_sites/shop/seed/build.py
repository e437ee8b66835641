"""The order in which the shop's tables are filled."""

from webenv.world import Database
from webenv_sites.shop.seed.catalog import add_catalog
from webenv_sites.shop.seed.customer_notes import add_customer_notes
from webenv_sites.shop.seed.customers import add_customers, add_wish_lists
from webenv_sites.shop.seed.orders import add_orders
from webenv_sites.shop.seed.reviews import add_reviews
from webenv_sites.shop.seed.settings import add_settings, add_staff
from webenv_sites.shop.seed.traffic import add_traffic
from webenv_sites.shop.summaries import refresh_all_products
from webenv_sites.shop.word_indexes import start_word_indexes


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    add_settings(db)
    add_staff(db, world_seed)
    products = add_catalog(db, world_seed, scale)
    customers = add_customers(db, world_seed, scale)
    add_customer_notes(db, world_seed, customers)
    add_wish_lists(db, world_seed, customers, products)
    add_orders(db, world_seed, customers, products, scale)
    add_reviews(db, world_seed, customers, products)
    refresh_all_products(db)
    start_word_indexes(db)
    add_traffic(db, world_seed, products, scale)
