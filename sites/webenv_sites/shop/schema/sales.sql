-- Customers, staff, carts and orders. The conventions are those of catalog.sql.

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

-- Only staff see these.
CREATE TABLE customer_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    customer_id INTEGER NOT NULL REFERENCES customers,
    staff_id INTEGER NOT NULL REFERENCES staff,
    body TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX customer_notes_by_customer ON customer_notes (customer_id);

-- Bookkeeping: the accounts that were merged into a customer's, and are gone.
CREATE TABLE customer_merges (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    merged_at TEXT NOT NULL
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
    total INTEGER NOT NULL CHECK (total = subtotal - discount + shipping + tax),
    refunded INTEGER NOT NULL DEFAULT 0  -- Bookkeeping: the sum of its refunds, which a trigger keeps.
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
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    backordered INTEGER NOT NULL DEFAULT 0 CHECK (backordered >= 0)  -- The units that wait for stock.
);
CREATE INDEX order_items_waiting ON order_items (variant_id) WHERE backordered > 0;
CREATE INDEX order_items_by_order ON order_items (order_id);
CREATE INDEX order_items_by_product ON order_items (product_id);

-- Bookkeeping: the rules that an order's discount is made of.
CREATE TABLE order_discounts (
    order_id INTEGER NOT NULL REFERENCES orders,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,  -- The coupon's code, or the name of a rule that applied by itself.
    is_coupon INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (order_id, position)
) WITHOUT ROWID;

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
