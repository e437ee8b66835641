"""Things to ask on the forum. Each has one forum that fits it, and another that is near and does not."""

from typing import NamedTuple


class Question(NamedTuple):
    forum: str
    near_miss: str
    title: str
    body: str


QUESTIONS = (
    Question("baking", "cooking", "Why is my banana bread raw in the middle?", "The crust is dark after an hour."),
    Question("cooking", "baking", "How do I rescue a curry that is too salty?", "Guests arrive in two hours."),
    Question("coffee", "cooking", "How fine should I grind for a stovetop espresso?", "Mine comes out bitter."),
    Question("houseplants", "gardening", "Which fern will survive in a dim bathroom?", "It has one small window."),
    Question("gardening", "houseplants", "When do I dig up potatoes from a raised bed?", "The tops are yellowing."),
    Question("homerepair", "painting", "How do I repaint a water-stained ceiling?", "The leak itself is fixed."),
    Question("painting", "homerepair", "Do I need to prime a canvas for oils?", "I want to try a still life."),
    Question("personalfinance", "productreviews", "Pay off my loan early, or save for retirement?", "I am 34."),
    Question("dogs", "cats", "How far can a four-month-old puppy walk?", "She never seems to tire."),
    Question("cats", "dogs", "When should a kitten switch to adult food?", "He is ten months old."),
    Question("cars", "cycling", "How often should I change transmission fluid?", "It is a nine-year-old sedan."),
    Question("cycling", "cars", "How do I stop my front derailleur rubbing?", "It happens on the big chainring."),
    Question("running", "hiking", "How should I taper before my first marathon?", "The race is in three weeks."),
    Question("camping", "travel", "How do I get mildew out of a tent?", "I packed it away damp."),
    Question("fishing", "birdwatching", "What bait works for perch in winter?", "The lake is deep and clear."),
    Question("birdwatching", "photography", "How do I tell a raven from a crow in flight?", "I only get glimpses."),
    Question("astronomy", "science", "Which eyepiece shows Jupiter best?", "My telescope is a small refractor."),
    Question("programming", "technology", "How do I undo a pushed Git commit?", "Others have already pulled it."),
    Question("electronics", "technology", "Which resistor do I need for a blue LED?", "It is for a breadboard."),
    Question("woodworking", "homerepair", "Which joint is best for a walnut jewelry box?", "I only have hand tools."),
    Question("knitting", "pottery", "How do I pick up a dropped stitch?", "It is six rows down in a scarf."),
    Question("guitar", "music", "How often should I restring my acoustic?", "I practice an hour a day."),
    Question("chess", "boardgames", "What is a solid reply to the Queen's Gambit?", "I always end up cramped."),
    Question("videogames", "boardgames", "Which console is best for couch co-op?", "There are four of us."),
    Question("television", "movies", "Which sitcom has the best final season?", "Most of them seem to fizzle out."),
)
NEWCOMERS_QUESTIONS = (
    ("Can I get by here without a car?", "I arrive next month and would rather not buy one."),
    ("Where do people swim in summer?", "Pools, lakes and anything else welcome."),
    ("Is there a choir that takes beginners?", "I can hold a tune but cannot read music."),
    ("Which day is the recycling collected?", "The city's page contradicts itself."),
)
"""Titles and texts that suit any city's forum."""
