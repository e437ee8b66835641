"""Money is integer cents everywhere, and becomes text only here."""


def dollars(cents: int) -> str:
    """`123450` is `$1,234.50`, and `-500` is `-$5.00`."""
    whole, rest = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}${whole:,}.{rest:02}"
