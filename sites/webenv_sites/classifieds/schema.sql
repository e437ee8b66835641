CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    name TEXT NOT NULL,
    phone TEXT NOT NULL DEFAULT '',
    city TEXT NOT NULL,  -- One of kit.places.CITIES, which also gives its region.
    created_at TEXT NOT NULL
);

-- A department has no parent. Listings are in the categories below it.
CREATE TABLE categories (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES categories,
    name TEXT NOT NULL UNIQUE,
    slug TEXT NOT NULL UNIQUE
);

CREATE TABLE listings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    seller_id INTEGER NOT NULL REFERENCES users,
    category_id INTEGER NOT NULL REFERENCES categories,
    city TEXT NOT NULL,
    price INTEGER NOT NULL CHECK (price >= 0),
    negotiable INTEGER NOT NULL DEFAULT 0,
    condition TEXT NOT NULL CHECK (condition IN ('new', 'like-new', 'good', 'fair', 'for-repair')),
    sold INTEGER NOT NULL DEFAULT 0,
    published_at TEXT NOT NULL,
    edited_at TEXT,
    title TEXT NOT NULL,
    description TEXT NOT NULL
);
CREATE INDEX listings_by_date ON listings (sold, published_at);
CREATE INDEX listings_by_price ON listings (sold, price);
CREATE INDEX listings_by_category ON listings (category_id, sold, city);
CREATE INDEX listings_by_city ON listings (city, sold);
CREATE INDEX listings_by_seller ON listings (seller_id);

-- In the order of their ids. A listing's first is its cover.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    listing_id INTEGER NOT NULL REFERENCES listings ON DELETE CASCADE,
    picture TEXT REFERENCES pictures,
    upload TEXT REFERENCES uploads,
    CHECK ((picture IS NULL) != (upload IS NULL))
);
CREATE INDEX photos_by_listing ON photos (listing_id);
CREATE INDEX photos_by_upload ON photos (upload) WHERE upload IS NOT NULL;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    listing_id INTEGER NOT NULL REFERENCES listings ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES users,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    stars INTEGER CHECK (stars BETWEEN 1 AND 5),
    reply TEXT NOT NULL DEFAULT '',  -- The seller's.
    created_at TEXT NOT NULL
);
CREATE INDEX comments_by_listing ON comments (listing_id, stars);

CREATE TABLE saved (
    user_id INTEGER NOT NULL REFERENCES users,
    listing_id INTEGER NOT NULL REFERENCES listings ON DELETE CASCADE,
    PRIMARY KEY (user_id, listing_id)
) WITHOUT ROWID;
CREATE INDEX saved_by_listing ON saved (listing_id);

CREATE VIRTUAL TABLE listing_search USING fts5(
    title, description, category, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2'
);
