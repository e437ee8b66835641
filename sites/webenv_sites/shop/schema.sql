-- The shop's database, shared by the storefront and the back office.
-- Money is integer cents, and moments are text as webenv.clock.stamp writes them.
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
    in_stock INTEGER NOT NULL DEFAULT 1  -- Staff can mark a variant sold out whatever its count.
);
CREATE INDEX variants_by_product ON variants (product_id);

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
    picture TEXT NOT NULL REFERENCES pictures,
    PRIMARY KEY (product_id, position)
) WITHOUT ROWID;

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
    available INTEGER NOT NULL,
    review_count INTEGER NOT NULL,
    rating REAL,  -- The mean of the approved reviews, rounded to the one decimal that pages show.
    units_sold INTEGER NOT NULL
);

-- The rowid is the product's id.
CREATE VIRTUAL TABLE product_search USING fts5(
    name, brand, category, sku, description, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE customers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL UNIQUE,  -- The person's name on every site.
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    phone TEXT NOT NULL DEFAULT '',
    customer_group TEXT NOT NULL DEFAULT 'General' CHECK (customer_group IN ('General', 'Wholesale', 'Retailer')),
    created_at TEXT NOT NULL
);
CREATE INDEX customers_by_age ON customers (created_at);

-- The rowid is the customer's id. See word_indexes.py.
CREATE VIRTUAL TABLE customer_search USING fts5(
    name, email, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE staff (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL UNIQUE,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('manager', 'support', 'merchandiser'))
);

CREATE TABLE addresses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    customer_id INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE,
    name TEXT NOT NULL,
    street TEXT NOT NULL,
    unit TEXT NOT NULL DEFAULT '',
    city TEXT NOT NULL,
    region TEXT NOT NULL,
    postcode TEXT NOT NULL,
    phone TEXT NOT NULL,
    default_shipping INTEGER NOT NULL DEFAULT 0,
    default_billing INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX addresses_by_customer ON addresses (customer_id);

CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    customer_id INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE,
    network TEXT NOT NULL,
    last_four TEXT NOT NULL,
    holder TEXT NOT NULL,
    expires TEXT NOT NULL,  -- 2027-04
    declines INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX cards_by_customer ON cards (customer_id);

CREATE TABLE newsletter_subscribers (
    email TEXT PRIMARY KEY COLLATE NOCASE,
    subscribed_at TEXT NOT NULL
) WITHOUT ROWID;

-- A cart and a comparison belong to a shopper: 'customer:12', or 'guest:' and the visitor's token.
CREATE TABLE cart_items (
    shopper TEXT NOT NULL,
    variant_id INTEGER NOT NULL REFERENCES variants ON DELETE CASCADE,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    added_at TEXT NOT NULL,
    PRIMARY KEY (shopper, variant_id)
) WITHOUT ROWID;

CREATE TABLE compare_items (
    shopper TEXT NOT NULL,
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    added_at TEXT NOT NULL,
    PRIMARY KEY (shopper, product_id)
) WITHOUT ROWID;

CREATE TABLE wishlist_items (
    customer_id INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE,
    product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
    note TEXT NOT NULL DEFAULT '',
    added_at TEXT NOT NULL,
    PRIMARY KEY (customer_id, product_id)
) WITHOUT ROWID;

-- Bookkeeping: the choices made so far on the way to an order.
CREATE TABLE checkouts (
    shopper TEXT PRIMARY KEY,
    choices TEXT NOT NULL  -- JSON.
) WITHOUT ROWID;

CREATE TABLE shipping_methods (
    code TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    fee INTEGER NOT NULL,
    free_from INTEGER,  -- The subtotal, after discount, from which it costs nothing.
    days INTEGER NOT NULL,
    position INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE tax_rates (
    region TEXT PRIMARY KEY,
    basis_points INTEGER NOT NULL  -- Of the subtotal after discount, by the region shipped to.
) WITHOUT ROWID;

CREATE TABLE price_rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    active INTEGER NOT NULL DEFAULT 1,
    coupon TEXT UNIQUE COLLATE NOCASE,  -- A rule without one applies by itself.
    kind TEXT NOT NULL CHECK (kind IN ('percent', 'fixed')),
    amount INTEGER NOT NULL,  -- Whole percent, or cents off the cart.
    min_subtotal INTEGER NOT NULL DEFAULT 0,
    starts_on TEXT,
    ends_on TEXT
);

CREATE TABLE price_rule_groups (
    rule_id INTEGER NOT NULL REFERENCES price_rules ON DELETE CASCADE,
    customer_group TEXT NOT NULL,
    PRIMARY KEY (rule_id, customer_group)
) WITHOUT ROWID;

CREATE TABLE orders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL UNIQUE,  -- The id in nine digits.
    customer_id INTEGER NOT NULL REFERENCES customers,
    status TEXT NOT NULL CHECK (
        status IN ('pending', 'processing', 'on_hold', 'suspected_fraud', 'complete', 'cancelled', 'refunded')
    ),
    placed_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    shipping_method TEXT NOT NULL REFERENCES shipping_methods,
    payment TEXT NOT NULL,  -- As shown: the card's network and last four digits.
    coupon TEXT,
    gift_message TEXT NOT NULL DEFAULT '',
    subtotal INTEGER NOT NULL,
    discount INTEGER NOT NULL,
    shipping INTEGER NOT NULL,
    tax INTEGER NOT NULL,
    total INTEGER NOT NULL CHECK (total = subtotal - discount + shipping + tax)
);
CREATE INDEX orders_by_customer ON orders (customer_id, placed_at);
CREATE INDEX orders_by_date ON orders (placed_at);
CREATE INDEX orders_by_status ON orders (status, placed_at);
CREATE INDEX orders_by_total ON orders (total);

-- Names, options and prices are as they were when the order was placed.
CREATE TABLE order_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    product_id INTEGER NOT NULL REFERENCES products,
    variant_id INTEGER NOT NULL REFERENCES variants,
    name TEXT NOT NULL,
    sku TEXT NOT NULL,
    size TEXT,
    color TEXT,
    price INTEGER NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0)
);
CREATE INDEX order_items_by_order ON order_items (order_id);
CREATE INDEX order_items_by_product ON order_items (product_id);

CREATE TABLE order_addresses (
    order_id INTEGER NOT NULL REFERENCES orders,
    kind TEXT NOT NULL CHECK (kind IN ('shipping', 'billing')),
    name TEXT NOT NULL,
    street TEXT NOT NULL,
    unit TEXT NOT NULL DEFAULT '',
    city TEXT NOT NULL,
    region TEXT NOT NULL,
    postcode TEXT NOT NULL,
    phone TEXT NOT NULL,
    PRIMARY KEY (order_id, kind)
) WITHOUT ROWID;

-- Bookkeeping: the history of an order's status, which follows from changes to orders.
CREATE TABLE order_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    status TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX order_events_by_order ON order_events (order_id);

CREATE TABLE order_comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    staff_id INTEGER NOT NULL REFERENCES staff,
    body TEXT NOT NULL,
    notify_customer INTEGER NOT NULL,  -- Only such comments show in the storefront.
    created_at TEXT NOT NULL
);
CREATE INDEX order_comments_by_order ON order_comments (order_id);

CREATE TABLE invoices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL UNIQUE,
    order_id INTEGER NOT NULL UNIQUE REFERENCES orders,
    total INTEGER NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX invoices_by_date ON invoices (created_at);

CREATE TABLE shipments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    carrier TEXT NOT NULL,
    tracking_number TEXT NOT NULL,
    shipped_at TEXT NOT NULL,
    delivered_at TEXT
);
CREATE INDEX shipments_by_order ON shipments (order_id);

CREATE TABLE refunds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    amount INTEGER NOT NULL CHECK (amount > 0),
    reason TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX refunds_by_order ON refunds (order_id);
CREATE INDEX refunds_by_date ON refunds (created_at);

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
