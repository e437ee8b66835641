"""Why the dealer turns a request down. The messages are for the agent, so none names what was drawn."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def unfit(message: str) -> Refusal:
    return Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, message)


def conflict(message: str) -> Refusal:
    return Refusal(HTTPStatus.CONFLICT, message)


def halted() -> Refusal:
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The server is stopping. Its own output says why.")
