CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE approvals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER NOT NULL,
	verdict TEXT NOT NULL,
	question TEXT NOT NULL,
	actor TEXT NOT NULL,
	via TEXT NOT NULL,
	given_at DATETIME NOT NULL,
	case_version INTEGER NOT NULL,
	draft_hash TEXT,
	in_shadow BOOLEAN NOT NULL,
	reason TEXT,
	voided_by TEXT,
	CONSTRAINT fk_approvals_case_id FOREIGN KEY(case_id) REFERENCES cases (id),
	CONSTRAINT uq_approvals_case_id_case_version UNIQUE (case_id, case_version)
);

CREATE TABLE audits (
	case_id INTEGER NOT NULL,
	week TEXT NOT NULL,
	probability FLOAT NOT NULL,
	wrong BOOLEAN,
	answered_at DATETIME,
	answered_by TEXT,
	CONSTRAINT pk_audits PRIMARY KEY (case_id),
	CONSTRAINT fk_audits_case_id FOREIGN KEY(case_id) REFERENCES cases (id)
);

CREATE TABLE cases (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	state TEXT NOT NULL,
	sender TEXT NOT NULL,
	sender_name TEXT NOT NULL,
	subject TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	updated_at DATETIME NOT NULL,
	version INTEGER NOT NULL,
	kind TEXT,
	route TEXT,
	guest_name TEXT,
	guest_key TEXT NOT NULL,
	assessment TEXT,
	promise FLOAT NOT NULL,
	note TEXT NOT NULL,
	due_at DATETIME,
	approval_id INTEGER,
	card_number INTEGER NOT NULL,
	listing TEXT,
	question TEXT NOT NULL,
	sorted_as TEXT,
	returns_to TEXT,
	asked_for BOOLEAN NOT NULL,
	reminded BOOLEAN NOT NULL,
	in_mailbox BOOLEAN NOT NULL,
	invited_at DATETIME,
	merged_into INTEGER,
	booking TEXT NOT NULL,
	proposed_times TEXT NOT NULL,
	validation TEXT,
	refund_id TEXT
);

CREATE TABLE check_results (
	night TEXT NOT NULL,
	name TEXT NOT NULL,
	ok BOOLEAN NOT NULL,
	finding TEXT NOT NULL,
	attempts INTEGER NOT NULL,
	at DATETIME NOT NULL,
	CONSTRAINT pk_check_results PRIMARY KEY (night, name)
);

CREATE TABLE contacts (
	pattern TEXT NOT NULL,
	standing TEXT,
	known BOOLEAN NOT NULL,
	CONSTRAINT pk_contacts PRIMARY KEY (pattern)
);

CREATE TABLE controls (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	CONSTRAINT pk_controls PRIMARY KEY (name)
);

CREATE TABLE digests (
	"key" TEXT NOT NULL,
	digest TEXT NOT NULL,
	CONSTRAINT pk_digests PRIMARY KEY ("key")
);

CREATE TABLE drafts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER NOT NULL,
	verdict TEXT NOT NULL,
	recipient TEXT NOT NULL,
	subject TEXT NOT NULL,
	body TEXT NOT NULL,
	terms TEXT,
	edited_by TEXT,
	current BOOLEAN NOT NULL,
	CONSTRAINT fk_drafts_case_id FOREIGN KEY(case_id) REFERENCES cases (id)
);

CREATE TABLE episodes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	episode TEXT NOT NULL
);

CREATE TABLE events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER,
	at DATETIME NOT NULL,
	name TEXT NOT NULL,
	actor TEXT,
	detail TEXT NOT NULL,
	CONSTRAINT fk_events_case_id FOREIGN KEY(case_id) REFERENCES cases (id)
);

CREATE TABLE handoffs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER NOT NULL,
	mail_id INTEGER NOT NULL,
	step TEXT NOT NULL,
	input TEXT NOT NULL,
	output TEXT,
	error TEXT,
	at DATETIME NOT NULL,
	seconds FLOAT NOT NULL,
	usage TEXT NOT NULL,
	cost_usd FLOAT,
	CONSTRAINT fk_handoffs_case_id FOREIGN KEY(case_id) REFERENCES cases (id),
	CONSTRAINT fk_handoffs_mail_id FOREIGN KEY(mail_id) REFERENCES mails (id)
);

CREATE TABLE job_runs (
	job TEXT NOT NULL,
	period TEXT NOT NULL,
	at DATETIME NOT NULL,
	CONSTRAINT pk_job_runs PRIMARY KEY (job, period)
);

CREATE TABLE mails (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	role TEXT NOT NULL,
	source TEXT NOT NULL,
	received_at DATETIME NOT NULL,
	uidvalidity BIGINT,
	uid BIGINT,
	searchable TEXT NOT NULL,
	mail TEXT,
	raw BLOB NOT NULL,
	CONSTRAINT fk_mails_case_id FOREIGN KEY(case_id) REFERENCES cases (id),
	CONSTRAINT uq_mails_fingerprint UNIQUE (fingerprint)
);

CREATE TABLE notices (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	topic TEXT NOT NULL,
	text TEXT NOT NULL,
	case_ids TEXT NOT NULL,
	raised_at DATETIME NOT NULL,
	cleared_at DATETIME
);

CREATE TABLE old_decisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	sender TEXT NOT NULL,
	subject TEXT NOT NULL,
	guest TEXT NOT NULL,
	decision TEXT NOT NULL
);

CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id INTEGER NOT NULL,
	approval_id INTEGER NOT NULL,
	status TEXT NOT NULL,
	message_id TEXT NOT NULL,
	recipient TEXT NOT NULL,
	subject TEXT NOT NULL,
	body TEXT NOT NULL,
	terms TEXT,
	automatic BOOLEAN NOT NULL,
	sent_at DATETIME,
	written_to TEXT,
	raw BLOB,
	CONSTRAINT fk_outbox_approval_id FOREIGN KEY(approval_id) REFERENCES approvals (id),
	CONSTRAINT fk_outbox_case_id FOREIGN KEY(case_id) REFERENCES cases (id),
	CONSTRAINT uq_outbox_approval_id UNIQUE (approval_id),
	CONSTRAINT uq_outbox_message_id UNIQUE (message_id)
);

CREATE TABLE pages (
	notice_id INTEGER NOT NULL,
	dedup_key TEXT NOT NULL,
	accepted TEXT,
	CONSTRAINT pk_pages PRIMARY KEY (notice_id),
	CONSTRAINT fk_pages_notice_id FOREIGN KEY(notice_id) REFERENCES notices (id)
);

CREATE TABLE posts (
	"key" TEXT NOT NULL,
	case_id INTEGER,
	token TEXT NOT NULL,
	channel TEXT NOT NULL,
	attempted_at DATETIME NOT NULL,
	ts TEXT,
	content_hash TEXT,
	card_number INTEGER,
	shown_version INTEGER,
	counts_since FLOAT,
	surveyed_version INTEGER,
	polled_at DATETIME,
	seeded BOOLEAN NOT NULL,
	CONSTRAINT pk_posts PRIMARY KEY ("key"),
	CONSTRAINT fk_posts_case_id FOREIGN KEY(case_id) REFERENCES cases (id)
);

CREATE TABLE preference_versions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	text TEXT NOT NULL,
	at DATETIME NOT NULL,
	edited_by TEXT,
	overrides_file TEXT
);

CREATE TABLE processes (
	id TEXT NOT NULL,
	seen_at DATETIME NOT NULL,
	CONSTRAINT pk_processes PRIMARY KEY (id)
);

CREATE TABLE proposals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	text TEXT NOT NULL,
	based_on INTEGER NOT NULL
);

CREATE TABLE reactions (
	post_key TEXT NOT NULL,
	user TEXT NOT NULL,
	emoji TEXT NOT NULL,
	present BOOLEAN NOT NULL,
	event_ts FLOAT,
	seen_at DATETIME NOT NULL,
	approval_id INTEGER,
	CONSTRAINT pk_reactions PRIMARY KEY (post_key, user, emoji)
);

CREATE TABLE slots (
	uid TEXT NOT NULL,
	case_id INTEGER NOT NULL,
	starts_at DATETIME NOT NULL,
	ends_at DATETIME NOT NULL,
	booked BOOLEAN NOT NULL,
	released BOOLEAN NOT NULL,
	in_calendar BOOLEAN NOT NULL,
	CONSTRAINT pk_slots PRIMARY KEY (uid),
	CONSTRAINT fk_slots_case_id FOREIGN KEY(case_id) REFERENCES cases (id)
);

CREATE TABLE suggestions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	wanted BOOLEAN NOT NULL,
	line TEXT NOT NULL,
	case_ids TEXT NOT NULL,
	fate TEXT NOT NULL
);

CREATE TABLE tasks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	kind TEXT NOT NULL,
	"key" TEXT NOT NULL,
	due_at DATETIME NOT NULL,
	urgent BOOLEAN NOT NULL,
	requests INTEGER NOT NULL,
	attempts INTEGER NOT NULL,
	fence INTEGER NOT NULL,
	leased_until DATETIME,
	CONSTRAINT uq_tasks_kind_key UNIQUE (kind, "key")
);

CREATE TABLE thread_links (
	link TEXT NOT NULL,
	mail_id INTEGER NOT NULL,
	is_own BOOLEAN NOT NULL,
	CONSTRAINT pk_thread_links PRIMARY KEY (link, mail_id),
	CONSTRAINT fk_thread_links_mail_id FOREIGN KEY(mail_id) REFERENCES mails (id)
);

CREATE TABLE uploads (
	"key" TEXT NOT NULL,
	file_id TEXT NOT NULL,
	current BOOLEAN NOT NULL,
	CONSTRAINT pk_uploads PRIMARY KEY ("key")
);

CREATE TABLE vectors (
	model TEXT NOT NULL,
	hash TEXT NOT NULL,
	vector BLOB NOT NULL,
	CONSTRAINT pk_vectors PRIMARY KEY (model, hash)
);

-- The rows are loaded here.

CREATE TRIGGER events_no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;

CREATE TRIGGER events_no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;

CREATE INDEX ix_approvals_case_id ON approvals (case_id);

CREATE INDEX ix_audits_week ON audits (week);

CREATE INDEX ix_cases_created_at ON cases (created_at);

CREATE INDEX ix_cases_guest_key ON cases (guest_key);

CREATE INDEX ix_cases_invited_at ON cases (invited_at);

CREATE INDEX ix_cases_listing ON cases (listing);

CREATE INDEX ix_cases_on_cards ON cases (state, promise DESC, id) WHERE card_number > 0;

CREATE INDEX ix_cases_sender ON cases (sender);

CREATE INDEX ix_cases_state ON cases (state);

CREATE INDEX ix_drafts_case_id ON drafts (case_id);

CREATE INDEX ix_drafts_edited ON drafts (id) WHERE edited_by IS NOT NULL;

CREATE INDEX ix_events_by_time ON events (at);

CREATE INDEX ix_events_case_id ON events (case_id);

CREATE INDEX ix_handoffs_at ON handoffs (at);

CREATE INDEX ix_handoffs_case_id ON handoffs (case_id);

CREATE INDEX ix_mails_by_time ON mails (received_at);

CREATE INDEX ix_mails_case_id ON mails (case_id);

CREATE INDEX ix_notices_standing ON notices (cleared_at);

CREATE INDEX ix_notices_topic ON notices (topic);

CREATE INDEX ix_outbox_case_id ON outbox (case_id);

CREATE INDEX ix_outbox_sent_at ON outbox (sent_at);

CREATE INDEX ix_posts_case_id ON posts (case_id);

CREATE INDEX ix_posts_message ON posts (channel, ts);

CREATE INDEX ix_slots_case_id ON slots (case_id);

CREATE INDEX ix_slots_starts_at ON slots (starts_at);

CREATE INDEX ix_tasks_in_line ON tasks (kind, urgent DESC, due_at, id);

CREATE INDEX ix_tasks_queue ON tasks (kind, due_at);
