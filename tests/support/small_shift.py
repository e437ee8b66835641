"""A shift of two errands, and the parts of a scripted model that knows nothing of it but what a prompt shows."""

import re
from dataclasses import dataclass

from webenv import registry
from webenv.observation import parse_tree
from webenv_tasks.shift import shift_of

shift = shift_of([registry.template("admin.cancel_order"), registry.template("admin.variant_stock")])
TASK = f"{__name__}:shift"
INBOX = "http://mail.test/inbox?show=unread"
ADMIN = "http://admin.shop.test"
ORDER = re.compile(r"(?<=#)\d+|\b\d{9}\b")


@dataclass
class Shown:
    url: str
    elements: list
    notes: dict

    @classmethod
    def in_prompt(cls, prompt):
        above, url, text = re.fullmatch(r"(?s:(.*))^URL: (.*)\nPage:\n((?s:.*))", prompt, re.MULTILINE).groups()
        return cls(url, parse_tree(text), dict(re.findall(r"^\[(\w+)\]: (.*)", above, re.MULTILINE)))

    def first(self, role, name=""):
        return next((each for each in self.elements if each.role == role and name in each.name), None)


def see_to_mail(shown):
    """The notes to write and the action, while there is mail to read or an answer to send. Otherwise None.

    A request's note is its thread's address and its words, and an answer's is the address and the answer.
    """
    if answer := shown.notes.get("answer"):
        thread, text = answer.split(" ", 1)
        if shown.url != thread:
            return {}, f"goto [{thread}]"
        field = shown.first("textbox", "Reply to")
        if not field.states.get("value"):
            return {}, f"type [{field.id}] [{text}] [0]"
        return {"answer": None}, f"click [{shown.first('button', 'Send reply').id}]"
    if "/threads/" in shown.url:
        mails = [each for each in shown.elements if each.role == "article"]
        words = " ".join(mails[0].text.split())
        name = "stock" if "SKU" in words else "cancel" if ORDER.search(words) else None
        return ({name: f"{shown.url} {words}"} if name and len(mails) == 1 else {}), f"goto [{INBOX}]"
    if shown.url.startswith("http://mail.test") and (unread := shown.first("article")):
        link = next(each for each in unread.descendants() if each.role == "link")
        return {}, f"click [{link.id}]" if shown.url == INBOX else f"goto [{INBOX}]"
    return None


def in_text(notes, action):
    lines = [f"Strike [{name}]" if text is None else f"Note [{name}]: {text}" for name, text in notes.items()]
    return "\n".join(["Thought: On with it.", *lines, f"Action: {action}"])
