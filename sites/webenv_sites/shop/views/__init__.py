"""The storefront's pages."""

from webenv_sites.shop.views.app import LOGINS, MANUAL, STOREFRONT_APP

__all__ = ["LOGINS", "MANUAL", "STOREFRONT_APP"]
