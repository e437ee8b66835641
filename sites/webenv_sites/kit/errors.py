"""Ways for a view, or the rules it calls, to end a request early. Whatever it wrote is rolled back."""


class HttpError(Exception):
    """Shown as an error page in the site's layout."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message


class NotFound(HttpError):
    def __init__(self, message: str = "There is nothing at this address. It may have moved or been removed.") -> None:
        super().__init__(404, message)


class Forbidden(HttpError):
    def __init__(self, message: str = "Your account does not have access to this page.") -> None:
        super().__init__(403, message)


class Refusal(Exception):
    """A rule of the site says no. Unless the view catches it, the visitor is sent back and shown the message."""


class Redirect(Exception):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        self.location = location
