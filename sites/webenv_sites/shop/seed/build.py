"""The order in which the shop's tables are filled."""

from webenv.world import Database
from webenv_sites.shop.seed.catalog import add_catalog
from webenv_sites.shop.seed.customers import add_customers, add_wish_lists
from webenv_sites.shop.seed.orders import add_orders
from webenv_sites.shop.seed.reviews import add_reviews
from webenv_sites.shop.seed.settings import add_settings, add_staff
from webenv_sites.shop.seed.traffic import add_traffic
from webenv_sites.shop.summaries import refresh_all_products


def populate(db: Database, world_seed: int) -> None:
    add_settings(db)
    add_staff(db, world_seed)
    products = add_catalog(db, world_seed)
    customers = add_customers(db, world_seed)
    add_wish_lists(db, world_seed, customers, products)
    add_orders(db, world_seed, customers, products)
    add_reviews(db, world_seed, customers, products)
    refresh_all_products(db)
    add_traffic(db, world_seed, products)
