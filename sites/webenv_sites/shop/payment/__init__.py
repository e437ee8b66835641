"""The payment provider's form, which the checkout shows in an iframe."""

from webenv_sites.shop.payment.views import PAYMENT_APP

__all__ = ["PAYMENT_APP"]
