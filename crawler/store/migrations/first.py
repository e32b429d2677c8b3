"""Format 1. It is released, and never changes."""

# Times are seconds since 1970. States, roles and outcomes are those of core/model.py.
STEP = """
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY, sweep INTEGER NOT NULL, mode TEXT NOT NULL, arguments TEXT NOT NULL,
    extractor TEXT NOT NULL, strategy TEXT, started DOUBLE PRECISION NOT NULL, ended DOUBLE PRECISION,
    outcome TEXT, reason TEXT,
    delivered INTEGER NOT NULL DEFAULT 0, -- the output files were written after it ended
    reports_from INTEGER                  -- the first crawl in its changes.jsonl
);
-- Totals of a crawl: requests, pages, saved, unchecked, and "skipped: " with each reason.
CREATE TABLE counters (crawl INTEGER, name TEXT, value BIGINT NOT NULL, PRIMARY KEY (crawl, name));
-- Requests and new documents since the same worker's previous row.
CREATE TABLE progress (
    crawl INTEGER NOT NULL, at DOUBLE PRECISION NOT NULL, requests INTEGER NOT NULL, documents INTEGER NOT NULL
);
CREATE INDEX progress_by_crawl ON progress (crawl, at);
CREATE TABLE switches (
    crawl INTEGER NOT NULL, at DOUBLE PRECISION NOT NULL, requests BIGINT NOT NULL,
    old TEXT NOT NULL, new TEXT NOT NULL, yield DOUBLE PRECISION NOT NULL, reason TEXT NOT NULL
);
CREATE TABLE workers (id TEXT PRIMARY KEY, started DOUBLE PRECISION NOT NULL, seen DOUBLE PRECISION NOT NULL);

-- An IP address (or a name that only the proxy can resolve), and the worker that may talk to it.
CREATE TABLE servers (
    address TEXT PRIMARY KEY, first_seen DOUBLE PRECISION NOT NULL, worker TEXT,
    leased_until DOUBLE PRECISION NOT NULL DEFAULT 0, not_before DOUBLE PRECISION NOT NULL DEFAULT 0,
    last_turn DOUBLE PRECISION NOT NULL DEFAULT 0
);
CREATE INDEX servers_by_worker ON servers (worker) WHERE worker IS NOT NULL;
-- A name: scheme, host and port.
CREATE TABLE origins (
    id BIGINT PRIMARY KEY, url TEXT NOT NULL, first_seen DOUBLE PRECISION NOT NULL,
    server TEXT,                          -- the address that its requests go to
    site BIGINT,                          -- the first name of its site, if it is another name of one
    robots TEXT, robots_crawl INTEGER, robots_checked DOUBLE PRECISION,
    noise TEXT NOT NULL DEFAULT '',       -- numbers that differ from one request to the next
    missing_shape BIGINT,                 -- what it answers with status 200 for a page that does not exist
    probes INTEGER NOT NULL DEFAULT 0,    -- pages read while looking for the wanted language
    proven INTEGER NOT NULL DEFAULT 0,    -- 1 once one was found, 2 if it was the home page
    witnessed INTEGER,                    -- the last quick crawl that checked further pages of it
    down TEXT,                            -- why this crawl gave it up
    not_before DOUBLE PRECISION NOT NULL DEFAULT 0
);
CREATE INDEX origins_by_site ON origins (site) WHERE site IS NOT NULL;
CREATE TABLE addresses (
    origin BIGINT, address TEXT, first_seen DOUBLE PRECISION NOT NULL, PRIMARY KEY (origin, address)
);
CREATE INDEX addresses_by_address ON addresses (address);
-- The evidence that one directory of a name repeats that of another name.
CREATE TABLE sections (
    origin BIGINT, directory TEXT, sweep INTEGER NOT NULL,
    mirrors BIGINT,                       -- the other name, or NULL once they were found to differ
    matches INTEGER NOT NULL,             -- samples that agreed
    differs TEXT NOT NULL,                -- ids of names with a sample that did not, joined by spaces
    saved INTEGER NOT NULL,               -- requests dropped
    PRIMARY KEY (origin, directory)
);

-- The frontier, and what each URL last answered.
CREATE TABLE urls (
    id BIGINT PRIMARY KEY, origin BIGINT NOT NULL, role INTEGER NOT NULL, state INTEGER NOT NULL,
    rank BIGINT NOT NULL, depth INTEGER NOT NULL, hops INTEGER NOT NULL,
    suspect BIGINT,                       -- set if only pages with nothing new lead here, see frontier/traps.py
    vouched INTEGER NOT NULL,             -- linked from a page in the wanted language
    crawl INTEGER NOT NULL DEFAULT 0,     -- the last one that dealt with it
    dirty INTEGER NOT NULL DEFAULT 0,     -- its answer has not been applied to the documents yet
    document BIGINT, content BIGINT, fingerprint BIGINT, shape BIGINT,
    target BIGINT,                        -- the URL that it redirects to or mirrors
    canonical INTEGER NOT NULL DEFAULT 0, -- it names itself as canonical
    barren INTEGER NOT NULL DEFAULT 0,    -- see Yield in core/model.py
    attempts INTEGER NOT NULL DEFAULT 0,
    checked DOUBLE PRECISION,             -- when it last gave a clear answer
    published DOUBLE PRECISION, modified DOUBLE PRECISION,
    listed INTEGER,                       -- the last crawl in which a sitemap or API listed it
    announced INTEGER,                    -- the last crawl in which one called it changed
    lastmod DOUBLE PRECISION,
    url TEXT {bytewise} NOT NULL,
    reason TEXT,                          -- why it failed or is not kept
    etag TEXT, last_modified TEXT,
    unsteady TEXT                         -- hashes of the lines that differed between two requests in a row
);
CREATE INDEX urls_queued ON urls (origin, rank) WHERE state = 0;
CREATE INDEX urls_set_aside ON urls (state, origin) WHERE state > 1;
CREATE INDEX urls_by_shape ON urls (shape, fingerprint) WHERE shape IS NOT NULL;
CREATE INDEX urls_of_left_sites ON urls (origin) WHERE reason = 'on sites in another language';
CREATE INDEX urls_by_document ON urls (document) WHERE document IS NOT NULL;
-- A page's links: 64-bit URL ids, and a line of link text for each.
CREATE TABLE links (source BIGINT PRIMARY KEY, targets {blob} NOT NULL, texts TEXT NOT NULL);
-- Derived from links when a crawl stops: the pages that lead to each PDF and each failing URL.
CREATE TABLE referrers (target BIGINT, url TEXT {bytewise}, text TEXT NOT NULL, PRIMARY KEY (target, url));

CREATE TABLE contents (
    id BIGINT PRIMARY KEY, fingerprint BIGINT NOT NULL, shape BIGINT NOT NULL, kind TEXT NOT NULL,
    language TEXT, pages INTEGER, text_layer INTEGER, file_hash TEXT, encoding TEXT,
    url TEXT NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL,
    source {blob}                         -- the PDF, or the page in Zstandard, while it is the current version
);
CREATE TABLE documents (
    id BIGINT PRIMARY KEY, live INTEGER NOT NULL, kind TEXT NOT NULL, url_id BIGINT NOT NULL,
    content BIGINT NOT NULL, fingerprint BIGINT NOT NULL, shape BIGINT NOT NULL,
    first_seen DOUBLE PRECISION NOT NULL, last_changed DOUBLE PRECISION NOT NULL,
    changes INTEGER NOT NULL,             -- how often it was found changed
    revised INTEGER NOT NULL,             -- the last crawl that altered its record or removed it, reported or not
    revised_at DOUBLE PRECISION NOT NULL,
    url TEXT {bytewise} NOT NULL, title TEXT NOT NULL,
    doubted_shape BIGINT                  -- a page that it showed together with several others, and was not believed
);
CREATE INDEX documents_in_order ON documents (kind, url, id) WHERE live = 1;
CREATE TABLE changes (
    crawl INTEGER NOT NULL, document BIGINT NOT NULL,
    change TEXT NOT NULL,                 -- new, changed or gone
    at DOUBLE PRECISION NOT NULL, url TEXT {bytewise} NOT NULL, old_content BIGINT, new_content BIGINT, diff TEXT,
    PRIMARY KEY (crawl, document)
);
CREATE INDEX changes_by_document ON changes (document);
"""
