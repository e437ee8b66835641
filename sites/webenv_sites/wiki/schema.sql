-- Rows are written by `articles.add_articles`. Columns marked "wikitext" are read by `markup.py`.

CREATE TABLE articles (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- Namesakes have a qualifier: Ann Lee (actor)
    kind TEXT NOT NULL,  -- Such as film, stadium, actor, list or disambiguation.
    summary TEXT NOT NULL,  -- A few words, for suggestions and results.
    lead TEXT NOT NULL,  -- Wikitext.
    picture TEXT REFERENCES pictures,
    caption TEXT NOT NULL
);
CREATE INDEX articles_by_kind ON articles (kind);

-- The rows of an article's infobox.
CREATE TABLE facts (
    article_id INTEGER NOT NULL REFERENCES articles,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    value TEXT NOT NULL,  -- Wikitext.
    PRIMARY KEY (article_id, position)
) WITHOUT ROWID;

CREATE TABLE sections (
    article_id INTEGER NOT NULL REFERENCES articles,
    position INTEGER NOT NULL,
    heading TEXT NOT NULL,
    text TEXT NOT NULL,  -- Wikitext.
    grid TEXT NOT NULL,  -- The table after the text, as JSON: rows of wikitext, headings first. [] if there is none.
    PRIMARY KEY (article_id, position)
);

CREATE TABLE redirects (
    title TEXT PRIMARY KEY COLLATE NOCASE,
    article_id INTEGER NOT NULL REFERENCES articles
) WITHOUT ROWID;
CREATE INDEX redirects_by_article ON redirects (article_id);

CREATE TABLE categories (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    parent TEXT COLLATE NOCASE REFERENCES categories
) WITHOUT ROWID;
CREATE INDEX categories_by_parent ON categories (parent);

CREATE TABLE members (
    category TEXT NOT NULL COLLATE NOCASE REFERENCES categories,
    article_id INTEGER NOT NULL REFERENCES articles,
    PRIMARY KEY (category, article_id)
) WITHOUT ROWID;
CREATE INDEX members_by_article ON members (article_id);

-- By title, so that a link may be written before its article is.
CREATE TABLE links (
    source_id INTEGER NOT NULL REFERENCES articles,
    target TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (source_id, target)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);

-- Their rowids are those of the articles. Titles have an index without stemming, or half a word would match nothing.
CREATE VIRTUAL TABLE article_search USING fts5(names, text, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE title_search USING fts5(names, tokenize = 'unicode61 remove_diacritics 2');
