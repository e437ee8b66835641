-- What the shop sells and shows. The storefront and the back office share this folder's database.
-- Money is integer cents, and moments are text as webenv.world.clock.stamp writes them.
-- Rows that users can delete have a natural key or AUTOINCREMENT: a reused id would read as an update.
-- Totals that can be derived live in bookkeeping tables, so that checks need not claim them.

CREATE TABLE categories (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES categories,  -- Three levels; products belong to the lowest.
    name TEXT NOT NULL,
    path TEXT NOT NULL UNIQUE,  -- home-kitchen/appliances/kettles
    description TEXT NOT NULL,
    position INTEGER NOT NULL,
    picture TEXT REFERENCES pictures
);

CREATE TABLE brands (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE products (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sku TEXT NOT NULL UNIQUE,
    slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    brand_id INTEGER NOT NULL REFERENCES brands,
    category_id INTEGER NOT NULL REFERENCES categories,
    description TEXT NOT NULL,  -- Markdown.
    enabled INTEGER NOT NULL DEFAULT 1,
    on_sale INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
);
CREATE INDEX products_by_category ON products (category_id);
CREATE INDEX products_by_brand ON products (brand_id);
CREATE INDEX products_by_name ON products (name COLLATE NOCASE);
CREATE INDEX products_by_age ON products (created_at DESC);

-- What is sold. A product without options has one variant, with neither size nor colour.
CREATE TABLE variants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    sku TEXT NOT NULL UNIQUE,
    size TEXT,
    color TEXT,
    price INTEGER NOT NULL CHECK (price >= 0),
    list_price INTEGER,  -- The former price, struck through while the product is on sale.
    stock INTEGER NOT NULL CHECK (stock >= 0),
    in_stock INTEGER NOT NULL DEFAULT 1,  -- Staff can mark a variant sold out whatever its count.
    restock_on TEXT  -- The day on which more is due. If set, more than the stock can be ordered, as a back order.
);
CREATE INDEX variants_by_product ON variants (product_id);
CREATE INDEX variants_with_options ON variants (product_id, size, color) WHERE size NOT NULL OR color NOT NULL;

CREATE TABLE option_values (
    attribute TEXT NOT NULL CHECK (attribute IN ('size', 'color')),
    value TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (attribute, value)
) WITHOUT ROWID;

CREATE TABLE product_specs (
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    amount REAL,  -- The number in the value, where there is one: 1.7 for '1.7 L'.
    position INTEGER NOT NULL,
    PRIMARY KEY (product_id, name)
) WITHOUT ROWID;

CREATE TABLE product_pictures (
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    position INTEGER NOT NULL,  -- 0 is the one in listings.
    picture TEXT NOT NULL,  -- A key of `pictures`, or a name in `uploads`.
    color TEXT,  -- The colour that it shows, of those that the product is sold in.
    PRIMARY KEY (product_id, position)
) WITHOUT ROWID;

-- Bookkeeping: what a product used to be called. Search still finds it so, and older orders keep that name.
CREATE TABLE former_names (
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    name TEXT NOT NULL,
    renamed_at TEXT NOT NULL,
    PRIMARY KEY (product_id, name)
) WITHOUT ROWID;

-- Where each product that was seeded on the wrong shelf belongs. No page shows it: templates read it.
CREATE TABLE misfiled_products (
    product_id INTEGER PRIMARY KEY REFERENCES products ON DELETE CASCADE,
    proper_category_id INTEGER NOT NULL REFERENCES categories
);

-- What a seller pays to have shown with a product. There are none but those that a task plants. See promotions.py.
CREATE TABLE promotions (
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('sponsored', 'extra')),
    offer_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    pitch TEXT NOT NULL,  -- The seller's words.
    PRIMARY KEY (product_id, kind)
) WITHOUT ROWID;

-- Bookkeeping: what listings sort and filter by. See summaries.py.
CREATE TABLE product_summaries (
    product_id INTEGER PRIMARY KEY REFERENCES products ON DELETE CASCADE,
    min_price INTEGER NOT NULL,
    max_price INTEGER NOT NULL,
    available INTEGER NOT NULL,  -- Whether any variant is in stock now.
    restock_on TEXT,  -- The first day on which one that is on back order is due.
    review_count INTEGER NOT NULL,
    rating REAL,  -- The mean of the approved reviews, rounded to the one decimal that pages show.
    units_sold INTEGER NOT NULL
);

-- The rowid is the product's id.
CREATE VIRTUAL TABLE product_search USING fts5(
    name, brand, category, sku, description, former_name, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    customer_id INTEGER NOT NULL REFERENCES customers,
    nickname TEXT NOT NULL,
    stars INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'rejected')),
    created_at TEXT NOT NULL
);
CREATE INDEX reviews_by_product ON reviews (product_id, status, created_at);
CREATE INDEX reviews_by_customer ON reviews (customer_id);
CREATE INDEX reviews_by_date ON reviews (created_at, status, stars);
CREATE INDEX reviews_waiting ON reviews (status) WHERE status = 'pending';

-- The rowid is the review's id. See word_indexes.py.
CREATE VIRTUAL TABLE review_search USING fts5(
    title, body, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

-- What each seeded review praises or faults. No page shows it: templates read it to know the right answer.
CREATE TABLE review_topics (
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    topic TEXT NOT NULL,  -- 'battery life'
    praised INTEGER NOT NULL,
    PRIMARY KEY (review_id, topic)
) WITHOUT ROWID;

CREATE TABLE contact_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    customer_id INTEGER REFERENCES customers,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    topic TEXT NOT NULL,
    order_number TEXT NOT NULL DEFAULT '',
    message TEXT NOT NULL,
    attachment_name TEXT,
    attachment BLOB,
    created_at TEXT NOT NULL
);

-- Content that staff edit: about us, policies.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slug TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    body TEXT NOT NULL,  -- Markdown.
    enabled INTEGER NOT NULL DEFAULT 1,
    updated_at TEXT NOT NULL
);

-- The storefront's colour schemes, of which one is active.
CREATE TABLE themes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    maker TEXT NOT NULL,
    version TEXT NOT NULL,
    description TEXT NOT NULL,
    accent TEXT NOT NULL,
    accent_dark TEXT NOT NULL,
    accent_soft TEXT NOT NULL,
    active INTEGER NOT NULL
);

-- Bookkeeping: how a member of staff left a list of the back office. See admin/grid/memory.py.
CREATE TABLE grid_states (
    staff_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    address TEXT NOT NULL,  -- The path with the search and the filters.
    selection TEXT NOT NULL DEFAULT '[]',  -- JSON: the ids that an action's own page is about.
    actions INTEGER NOT NULL DEFAULT 0,  -- How many bulk actions have been done.
    PRIMARY KEY (staff_id, path)
) WITHOUT ROWID;

-- Bookkeeping, for the back office's reports.
CREATE TABLE search_terms (
    term TEXT PRIMARY KEY,
    uses INTEGER NOT NULL,
    results INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE product_views (
    day TEXT NOT NULL,
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    views INTEGER NOT NULL,
    PRIMARY KEY (day, product_id)
) WITHOUT ROWID;
