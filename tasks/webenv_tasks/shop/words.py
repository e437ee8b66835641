"""Words that several templates on the shop and its back office use."""

TO_HOME = "Send it to my default shipping address by {method} shipping, and pay with a saved card."
BEFORE_REFUNDS = "Take nothing off for partial refunds."
"""For a goal that adds up what was ordered or charged."""
NICKNAMES = ("quietporch", "Marmalade Fan", "north_window", "SecondHelping", "Tuesday Shopper")
OPINIONS = {
    1: ("A real letdown", "Nothing like what I had hoped for."),
    2: ("Not for me", "I tried to like it, but I would not order it again."),
    3: ("Does the job", "Neither a delight nor a disappointment."),
    4: ("Glad I got it", "Very good on the whole, with only small flaws."),
    5: ("Could not be happier", "Just what I was after, and I have told all my friends."),
}
"""A review's title and text, by its stars."""
COMPLAINTS = {
    "battery life": "the battery life",
    "cleaning": "how hard it is to clean",
    "cord length": "the length of the cord",
    "customer service": "customer service",
    "delivery time": "slow or late delivery",
    "noise": "the noise that it makes",
    "overheating": "overheating",
    "packaging": "the packaging",
    "price": "the price or the value for money",
    "zipper": "the zipper",
}
"""The topics of reviews that are asked about, and the words for each."""
