"""The characters of our observations beside BrowserGym's flattened tree, and the words that only theirs has."""

import ast
import re
from contextlib import closing

from remote import Remote
from shop_server import shop_server

PATHS = ("/", "/c/home-kitchen", "/search?q=lamp", "PRODUCT", "/new", "/cart", "/login", "/contact", "/help/orders")
_NAME = re.compile(r"""(?m)^\t*(?:\[\w+\] )?\w+ ('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


def words(tree: str) -> set[str]:
    return {word for name in _NAME.findall(tree) for word in re.findall(r"\w+", ast.literal_eval(name))}


def main() -> None:
    print("| Page | webenv | BrowserGym | Share | Words that we lack |\n|---|---|---|---|---|")
    with shop_server() as shop, closing(Remote("webenv")) as ours, closing(Remote("BrowserGym")) as theirs:
        product = re.search(r"\barticle\b.*\n.*\n\t*\[\d+\] link '([^']*)'", ours("open", shop + PATHS[1]).text)
        product_url = ours("click", product[1]).url
        theirs("open", shop)
        for path in PATHS:
            url = product_url if path == "PRODUCT" else shop + path
            text, peer = ours("goto", url).text, theirs("goto", url).text
            lacking = ", ".join(sorted(word for word in words(peer) if word not in text)) or "none"
            page = "a product" if path == "PRODUCT" else f"`{path}`"
            print(f"| {page} | {len(text):,} | {len(peer):,} | {len(text) / len(peer):.0%} | {lacking} |")


if __name__ == "__main__":
    main()
