-- Fills the search index, and makes the triggers that keep it right. It runs after seeding, which triggers would slow.
-- The category's name is indexed, so that "bicycle" also finds a listing that only says "bike".

CREATE VIEW listing_words AS
SELECT l.id, l.title, l.description, c.name FROM listings l JOIN categories c ON c.id = l.category_id;

INSERT INTO listing_search (rowid, title, description, category) SELECT * FROM listing_words;

CREATE TRIGGER listing_added AFTER INSERT ON listings BEGIN
    INSERT INTO listing_search (rowid, title, description, category) SELECT * FROM listing_words WHERE id = new.id;
END;
CREATE TRIGGER listing_edited AFTER UPDATE OF title, description, category_id ON listings BEGIN
    DELETE FROM listing_search WHERE rowid = old.id;
    INSERT INTO listing_search (rowid, title, description, category) SELECT * FROM listing_words WHERE id = new.id;
END;
CREATE TRIGGER listing_deleted AFTER DELETE ON listings BEGIN
    DELETE FROM listing_search WHERE rowid = old.id;
END;
