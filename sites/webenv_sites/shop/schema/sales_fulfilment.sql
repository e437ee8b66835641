-- What happens to an order after it is placed. Each record has lines, which say how many units of the order's it is for.

CREATE TABLE invoices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL UNIQUE,
    order_id INTEGER NOT NULL REFERENCES orders,
    subtotal INTEGER NOT NULL,
    discount INTEGER NOT NULL,
    shipping INTEGER NOT NULL,
    tax INTEGER NOT NULL,
    total INTEGER NOT NULL CHECK (total = subtotal - discount + shipping + tax),
    created_at TEXT NOT NULL
);
CREATE INDEX invoices_by_order ON invoices (order_id);
CREATE INDEX invoices_by_date ON invoices (created_at);

CREATE TABLE invoice_items (
    item_id INTEGER NOT NULL REFERENCES order_items,
    invoice_id INTEGER NOT NULL REFERENCES invoices,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (item_id, invoice_id)
) WITHOUT ROWID;

-- One without lines is a further tracking number for goods that are recorded as shipped already.
CREATE TABLE shipments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    carrier TEXT NOT NULL,
    tracking_number TEXT NOT NULL,
    shipped_at TEXT NOT NULL,
    delivered_at TEXT
);
CREATE INDEX shipments_by_order ON shipments (order_id);

CREATE TABLE shipment_items (
    item_id INTEGER NOT NULL REFERENCES order_items,
    shipment_id INTEGER NOT NULL REFERENCES shipments,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (item_id, shipment_id)
) WITHOUT ROWID;

-- Pages show the id as R-1042.
CREATE TABLE returns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    status TEXT NOT NULL CHECK (status IN ('requested', 'approved', 'received', 'refunded', 'rejected', 'withdrawn')),
    reason TEXT NOT NULL,  -- In the customer's words.
    reply TEXT NOT NULL DEFAULT '',  -- What staff wrote with their decision.
    created_at TEXT NOT NULL,
    decided_at TEXT,
    received_at TEXT
);
CREATE INDEX returns_by_order ON returns (order_id);
CREATE INDEX returns_by_date ON returns (created_at);
CREATE INDEX returns_by_status ON returns (status);

CREATE TABLE return_items (
    item_id INTEGER NOT NULL REFERENCES order_items,
    return_id INTEGER NOT NULL REFERENCES returns,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    restocked INTEGER NOT NULL DEFAULT 0,  -- The units that went back on sale when the parcel was received.
    PRIMARY KEY (item_id, return_id)
) WITHOUT ROWID;

-- What the amount has beyond its parts, or lacks of them, is an adjustment.
CREATE TABLE refunds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders,
    return_id INTEGER REFERENCES returns,
    subtotal INTEGER NOT NULL DEFAULT 0,
    discount INTEGER NOT NULL DEFAULT 0,
    shipping INTEGER NOT NULL DEFAULT 0,
    tax INTEGER NOT NULL DEFAULT 0,
    amount INTEGER NOT NULL CHECK (amount > 0),
    reason TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX refunds_by_order ON refunds (order_id);
CREATE INDEX refunds_by_date ON refunds (created_at);

CREATE TRIGGER orders_refunded AFTER INSERT ON refunds BEGIN
    UPDATE orders SET refunded = refunded + new.amount WHERE id = new.order_id;
END;

CREATE TABLE refund_items (
    item_id INTEGER NOT NULL REFERENCES order_items,
    refund_id INTEGER NOT NULL REFERENCES refunds,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    unshipped INTEGER NOT NULL DEFAULT 0,  -- The units that had not left, and now never will.
    restocked INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (item_id, refund_id)
) WITHOUT ROWID;
