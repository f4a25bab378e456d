-- Every file that the last walk met, whether or not it could be indexed.
CREATE TABLE files (
    id          INTEGER PRIMARY KEY,
    directory   TEXT NOT NULL,
    name        TEXT NOT NULL,
    size        INTEGER NOT NULL,
    modified    INTEGER NOT NULL,
    changed     INTEGER NOT NULL,
    skip_reason TEXT NOT NULL, -- empty for a document
    UNIQUE (directory, name)
);
CREATE INDEX skipped_files ON files (directory, name) WHERE skip_reason != '';

CREATE TABLE documents (
    id        INTEGER PRIMARY KEY, -- its file's
    url       TEXT NOT NULL,
    language  INTEGER NOT NULL,
    family    INTEGER NOT NULL,
    passages  INTEGER NOT NULL,
    terms     INTEGER NOT NULL,
    published INTEGER,             -- Unix time
    info      BLOB NOT NULL        -- passage.Info, as JSON
);
CREATE INDEX documents_by_url ON documents (url);
CREATE INDEX documents_by_date ON documents (published) WHERE published IS NOT NULL;

CREATE TABLE totals (
    language  INTEGER NOT NULL,
    family    INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    passages  INTEGER NOT NULL,
    terms     INTEGER NOT NULL,
    PRIMARY KEY (language, family)
) WITHOUT ROWID;

CREATE TRIGGER count_document AFTER INSERT ON documents BEGIN
    INSERT INTO totals VALUES (new.language, new.family, 1, new.passages, new.terms)
    ON CONFLICT DO UPDATE SET documents = documents + 1, passages = passages + new.passages, terms = terms + new.terms;
END;

CREATE TRIGGER uncount_document AFTER DELETE ON documents BEGIN
    UPDATE totals SET documents = documents - 1, passages = passages - old.passages, terms = terms - old.terms
    WHERE language = old.language AND family = old.family;
    UPDATE upkeep SET needs_scrub = 1;
END;

CREATE TABLE texts (
    document   INTEGER PRIMARY KEY,
    compressed INTEGER NOT NULL,
    text       BLOB NOT NULL
);

-- The subjects of documents. A phrase is a name's tokens, with spaces between.
CREATE TABLE names (
    phrase   TEXT NOT NULL,
    name     TEXT NOT NULL,
    url      TEXT NOT NULL,
    document INTEGER NOT NULL,
    PRIMARY KEY (phrase, name, url, document)
) WITHOUT ROWID;
CREATE INDEX names_by_document ON names (document);

-- A key is a passageKey, and a hash is a passage.ID.
CREATE TABLE passages (
    key  INTEGER PRIMARY KEY,
    hash BLOB NOT NULL,
    body BLOB NOT NULL
);

-- The tokens of each passage, by its key. They come stemmed, so FTS5 only cuts them at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    tokens, content = '', contentless_delete = 1,
    tokenize = "ascii tokenchars '!""#$%&''()*+,-./:;<=>?@[\]^_`{|}~'"
);
CREATE VIRTUAL TABLE word_counts USING fts5vocab (words, row);
CREATE VIRTUAL TABLE word_instances USING fts5vocab (words, instance);

-- The embedder that made each family's vectors.
CREATE TABLE embedders (
    family INTEGER PRIMARY KEY,
    id     TEXT NOT NULL
);

CREATE TABLE vectors (
    id     INTEGER PRIMARY KEY,
    family INTEGER NOT NULL,
    hash   BLOB NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (family, hash)
);

-- Each passage is in either embedded or pending. A search scans embedded, so its rows are kept short.
CREATE TABLE embedded (
    key    INTEGER PRIMARY KEY,
    family INTEGER NOT NULL,
    vector INTEGER NOT NULL,
    signs  BLOB NOT NULL -- one bit for each dimension
);

CREATE TABLE pending (
    family INTEGER NOT NULL,
    key    INTEGER NOT NULL,
    PRIMARY KEY (family, key)
) WITHOUT ROWID;

-- When each vector last lost a passage. It may still have others.
CREATE TABLE released_vectors (
    vector INTEGER PRIMARY KEY,
    since  INTEGER NOT NULL
);
CREATE INDEX released_vectors_by_time ON released_vectors (since);

CREATE TABLE upkeep (needs_scrub INTEGER NOT NULL);
INSERT INTO upkeep VALUES (0);
