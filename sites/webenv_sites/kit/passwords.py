"""Password hashes for invented accounts. They are cheap and repeatable on purpose, so unfit for real ones."""

import hashlib


def hash_password(username: str, password: str) -> str:
    """The user name is the salt, so that a check can tell which password an account has."""
    return hashlib.sha256(f"{username}\0{password}".encode(errors="surrogatepass")).hexdigest()


def check_password(username: str, password: str, password_hash: str) -> bool:
    return hash_password(username, password) == password_hash
