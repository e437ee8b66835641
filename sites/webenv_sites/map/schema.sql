-- Positions are whole metres east (x) and north (y) of the capital. A `key` is a name as words.py folds it.

CREATE TABLE regions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    slug TEXT NOT NULL UNIQUE
);

-- Each pair is here both ways round.
CREATE TABLE borders (
    region TEXT NOT NULL REFERENCES regions (name),
    neighbour TEXT NOT NULL REFERENCES regions (name),
    PRIMARY KEY (region, neighbour)
) WITHOUT ROWID;

-- Roads with houses. Numbers are spread evenly along a street's edges, odd on the left and even on the right.
CREATE TABLE streets (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    district TEXT NOT NULL,
    city TEXT NOT NULL,
    region TEXT NOT NULL REFERENCES regions (name),
    postcode TEXT NOT NULL,
    last_number INTEGER NOT NULL
);
CREATE INDEX streets_by_key ON streets (key);

CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL
);

-- A straight piece of road. Those of one street follow each other in the order of their ids.
CREATE TABLE edges (
    id INTEGER PRIMARY KEY,
    start INTEGER NOT NULL REFERENCES nodes,
    finish INTEGER NOT NULL REFERENCES nodes,
    metres INTEGER NOT NULL CHECK (metres > 0),
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    street_id INTEGER REFERENCES streets,
    -- 1 if wheels may only go from start to finish, -1 if only the other way, else 0. Walkers go both ways.
    flow INTEGER NOT NULL,
    -- Speeds in km/h, and 0 where that traffic is barred. Each divides 3,600, so a metre takes whole milliseconds.
    car INTEGER NOT NULL CHECK (car = 0 OR 3600 % car = 0),
    bicycle INTEGER NOT NULL CHECK (bicycle = 0 OR 3600 % bicycle = 0),
    foot INTEGER NOT NULL CHECK (foot = 0 OR 3600 % foot = 0)
);

-- Outlines to draw: the coast, regions, woods, water, towns and grounds.
CREATE TABLE shapes (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    points TEXT NOT NULL  -- JSON: [[x, y], ...]
);

-- One row: a digest of streets, nodes, edges and shapes. Worlds with the same one share them in memory.
CREATE TABLE edition (digest TEXT PRIMARY KEY) WITHOUT ROWID;

-- A city or a district is a place too, whose address is its centre. A detail that is not known is NULL.
CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    alias TEXT,
    alias_key TEXT,
    kind TEXT NOT NULL,
    street_id INTEGER NOT NULL REFERENCES streets,
    number INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    prominence INTEGER NOT NULL,  -- See Prominence in kinds.py.
    is_branch INTEGER NOT NULL,  -- Branches of a chain share its name. No other businesses or landmarks do.
    phone TEXT,
    website TEXT,
    operator TEXT,
    cuisine TEXT,
    wheelchair TEXT CHECK (wheelchair IN ('Yes', 'Limited', 'No')),
    population INTEGER
);
CREATE INDEX places_by_key ON places (key);
CREATE INDEX places_by_alias ON places (alias_key);
CREATE INDEX places_by_name ON places (name COLLATE NOCASE);
CREATE INDEX places_by_kind ON places (kind, x, y);
CREATE INDEX places_by_address ON places (street_id, number);
CREATE INDEX places_by_position ON places (prominence, x, y);

-- A place with known hours has a row for each day on which it opens.
CREATE TABLE opening_hours (
    place_id INTEGER NOT NULL REFERENCES places,
    day INTEGER NOT NULL,  -- Monday is 0.
    opens INTEGER NOT NULL,  -- Minutes after midnight.
    closes INTEGER NOT NULL CHECK (closes > opens),
    PRIMARY KEY (place_id, day)
) WITHOUT ROWID;

-- The folded words that find a place, whose id is the rowid: its names and kind, and its address.
CREATE VIRTUAL TABLE place_words USING fts5 (what, whereabouts, content = '');

CREATE VIEW addressed_places AS
SELECT p.*, s.name AS street, s.district, s.city, s.region, s.postcode
FROM places p JOIN streets s ON s.id = p.street_id;
