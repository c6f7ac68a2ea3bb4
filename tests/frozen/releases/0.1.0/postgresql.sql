CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$;

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);

CREATE TABLE public.approvals (
    id integer NOT NULL,
    case_id integer NOT NULL,
    verdict text NOT NULL,
    question text NOT NULL,
    actor text NOT NULL,
    via text NOT NULL,
    given_at timestamp without time zone NOT NULL,
    case_version integer NOT NULL,
    draft_hash text,
    in_shadow boolean NOT NULL,
    reason text,
    voided_by text
);

CREATE SEQUENCE public.approvals_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.approvals_id_seq OWNED BY public.approvals.id;

CREATE TABLE public.audits (
    case_id integer NOT NULL,
    week text NOT NULL,
    probability double precision NOT NULL,
    wrong boolean,
    answered_at timestamp without time zone,
    answered_by text
);

CREATE TABLE public.cases (
    id integer NOT NULL,
    state text NOT NULL,
    sender text NOT NULL,
    sender_name text NOT NULL,
    subject text NOT NULL,
    created_at timestamp without time zone NOT NULL,
    updated_at timestamp without time zone NOT NULL,
    version integer NOT NULL,
    kind text,
    route text,
    guest_name text,
    guest_key text NOT NULL,
    assessment text,
    promise double precision NOT NULL,
    note text NOT NULL,
    due_at timestamp without time zone,
    approval_id integer,
    card_number integer NOT NULL,
    listing text,
    question text NOT NULL,
    sorted_as text,
    returns_to text,
    asked_for boolean NOT NULL,
    reminded boolean NOT NULL,
    in_mailbox boolean NOT NULL,
    invited_at timestamp without time zone,
    merged_into integer,
    booking text NOT NULL,
    proposed_times text NOT NULL,
    validation text,
    refund_id text
);

CREATE SEQUENCE public.cases_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.cases_id_seq OWNED BY public.cases.id;

CREATE TABLE public.check_results (
    night text NOT NULL,
    name text NOT NULL,
    ok boolean NOT NULL,
    finding text NOT NULL,
    attempts integer NOT NULL,
    at timestamp without time zone NOT NULL
);

CREATE TABLE public.contacts (
    pattern text NOT NULL,
    standing text,
    known boolean NOT NULL
);

CREATE TABLE public.controls (
    name text NOT NULL,
    value text NOT NULL
);

CREATE TABLE public.digests (
    key text NOT NULL,
    digest text NOT NULL
);

CREATE TABLE public.drafts (
    id integer NOT NULL,
    case_id integer NOT NULL,
    verdict text NOT NULL,
    recipient text NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    terms text,
    edited_by text,
    current boolean NOT NULL
);

CREATE SEQUENCE public.drafts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.drafts_id_seq OWNED BY public.drafts.id;

CREATE TABLE public.episodes (
    id integer NOT NULL,
    episode text NOT NULL
);

CREATE SEQUENCE public.episodes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.episodes_id_seq OWNED BY public.episodes.id;

CREATE TABLE public.events (
    id integer NOT NULL,
    case_id integer,
    at timestamp without time zone NOT NULL,
    name text NOT NULL,
    actor text,
    detail text NOT NULL
);

CREATE SEQUENCE public.events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.events_id_seq OWNED BY public.events.id;

CREATE TABLE public.handoffs (
    id integer NOT NULL,
    case_id integer NOT NULL,
    mail_id integer NOT NULL,
    step text NOT NULL,
    input text NOT NULL,
    output text,
    error text,
    at timestamp without time zone NOT NULL,
    seconds double precision NOT NULL,
    usage text NOT NULL,
    cost_usd double precision
);

CREATE SEQUENCE public.handoffs_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.handoffs_id_seq OWNED BY public.handoffs.id;

CREATE TABLE public.job_runs (
    job text NOT NULL,
    period text NOT NULL,
    at timestamp without time zone NOT NULL
);

CREATE TABLE public.mails (
    id integer NOT NULL,
    case_id integer NOT NULL,
    fingerprint text NOT NULL,
    role text NOT NULL,
    source text NOT NULL,
    received_at timestamp without time zone NOT NULL,
    uidvalidity bigint,
    uid bigint,
    searchable text NOT NULL,
    mail text,
    raw bytea NOT NULL
);

CREATE SEQUENCE public.mails_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.mails_id_seq OWNED BY public.mails.id;

CREATE TABLE public.notices (
    id integer NOT NULL,
    topic text NOT NULL,
    text text NOT NULL,
    case_ids text NOT NULL,
    raised_at timestamp without time zone NOT NULL,
    cleared_at timestamp without time zone
);

CREATE SEQUENCE public.notices_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.notices_id_seq OWNED BY public.notices.id;

CREATE TABLE public.old_decisions (
    id integer NOT NULL,
    sender text NOT NULL,
    subject text NOT NULL,
    guest text NOT NULL,
    decision text NOT NULL
);

CREATE SEQUENCE public.old_decisions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.old_decisions_id_seq OWNED BY public.old_decisions.id;

CREATE TABLE public.outbox (
    id integer NOT NULL,
    case_id integer NOT NULL,
    approval_id integer NOT NULL,
    status text NOT NULL,
    message_id text NOT NULL,
    recipient text NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    terms text,
    automatic boolean NOT NULL,
    sent_at timestamp without time zone,
    written_to text,
    raw bytea
);

CREATE SEQUENCE public.outbox_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.outbox_id_seq OWNED BY public.outbox.id;

CREATE TABLE public.pages (
    notice_id integer NOT NULL,
    dedup_key text NOT NULL,
    accepted text
);

CREATE TABLE public.posts (
    key text NOT NULL,
    case_id integer,
    token text NOT NULL,
    channel text NOT NULL,
    attempted_at timestamp without time zone NOT NULL,
    ts text,
    content_hash text,
    card_number integer,
    shown_version integer,
    counts_since double precision,
    surveyed_version integer,
    polled_at timestamp without time zone,
    seeded boolean NOT NULL
);

CREATE TABLE public.preference_versions (
    id integer NOT NULL,
    text text NOT NULL,
    at timestamp without time zone NOT NULL,
    edited_by text,
    overrides_file text
);

CREATE SEQUENCE public.preference_versions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.preference_versions_id_seq OWNED BY public.preference_versions.id;

CREATE TABLE public.processes (
    id text NOT NULL,
    seen_at timestamp without time zone NOT NULL
);

CREATE TABLE public.proposals (
    id integer NOT NULL,
    text text NOT NULL,
    based_on integer NOT NULL
);

CREATE SEQUENCE public.proposals_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.proposals_id_seq OWNED BY public.proposals.id;

CREATE TABLE public.reactions (
    post_key text NOT NULL,
    "user" text NOT NULL,
    emoji text NOT NULL,
    present boolean NOT NULL,
    event_ts double precision,
    seen_at timestamp without time zone NOT NULL,
    approval_id integer
);

CREATE TABLE public.slots (
    uid text NOT NULL,
    case_id integer NOT NULL,
    starts_at timestamp without time zone NOT NULL,
    ends_at timestamp without time zone NOT NULL,
    booked boolean NOT NULL,
    released boolean NOT NULL,
    in_calendar boolean NOT NULL
);

CREATE TABLE public.suggestions (
    id integer NOT NULL,
    wanted boolean NOT NULL,
    line text NOT NULL,
    case_ids text NOT NULL,
    fate text NOT NULL
);

CREATE SEQUENCE public.suggestions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.suggestions_id_seq OWNED BY public.suggestions.id;

CREATE TABLE public.tasks (
    id integer NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    due_at timestamp without time zone NOT NULL,
    urgent boolean NOT NULL,
    requests integer NOT NULL,
    attempts integer NOT NULL,
    fence integer NOT NULL,
    leased_until timestamp without time zone
);

CREATE SEQUENCE public.tasks_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.tasks_id_seq OWNED BY public.tasks.id;

CREATE TABLE public.thread_links (
    link text NOT NULL,
    mail_id integer NOT NULL,
    is_own boolean NOT NULL
);

CREATE TABLE public.uploads (
    key text NOT NULL,
    file_id text NOT NULL,
    current boolean NOT NULL
);

CREATE TABLE public.vectors (
    model text NOT NULL,
    hash text NOT NULL,
    vector bytea NOT NULL
);

ALTER TABLE ONLY public.approvals ALTER COLUMN id SET DEFAULT nextval('public.approvals_id_seq'::regclass);

ALTER TABLE ONLY public.cases ALTER COLUMN id SET DEFAULT nextval('public.cases_id_seq'::regclass);

ALTER TABLE ONLY public.drafts ALTER COLUMN id SET DEFAULT nextval('public.drafts_id_seq'::regclass);

ALTER TABLE ONLY public.episodes ALTER COLUMN id SET DEFAULT nextval('public.episodes_id_seq'::regclass);

ALTER TABLE ONLY public.events ALTER COLUMN id SET DEFAULT nextval('public.events_id_seq'::regclass);

ALTER TABLE ONLY public.handoffs ALTER COLUMN id SET DEFAULT nextval('public.handoffs_id_seq'::regclass);

ALTER TABLE ONLY public.mails ALTER COLUMN id SET DEFAULT nextval('public.mails_id_seq'::regclass);

ALTER TABLE ONLY public.notices ALTER COLUMN id SET DEFAULT nextval('public.notices_id_seq'::regclass);

ALTER TABLE ONLY public.old_decisions ALTER COLUMN id SET DEFAULT nextval('public.old_decisions_id_seq'::regclass);

ALTER TABLE ONLY public.outbox ALTER COLUMN id SET DEFAULT nextval('public.outbox_id_seq'::regclass);

ALTER TABLE ONLY public.preference_versions ALTER COLUMN id SET DEFAULT nextval('public.preference_versions_id_seq'::regclass);

ALTER TABLE ONLY public.proposals ALTER COLUMN id SET DEFAULT nextval('public.proposals_id_seq'::regclass);

ALTER TABLE ONLY public.suggestions ALTER COLUMN id SET DEFAULT nextval('public.suggestions_id_seq'::regclass);

ALTER TABLE ONLY public.tasks ALTER COLUMN id SET DEFAULT nextval('public.tasks_id_seq'::regclass);

-- The rows are loaded here.

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT pk_approvals PRIMARY KEY (id);

ALTER TABLE ONLY public.audits
    ADD CONSTRAINT pk_audits PRIMARY KEY (case_id);

ALTER TABLE ONLY public.cases
    ADD CONSTRAINT pk_cases PRIMARY KEY (id);

ALTER TABLE ONLY public.check_results
    ADD CONSTRAINT pk_check_results PRIMARY KEY (night, name);

ALTER TABLE ONLY public.contacts
    ADD CONSTRAINT pk_contacts PRIMARY KEY (pattern);

ALTER TABLE ONLY public.controls
    ADD CONSTRAINT pk_controls PRIMARY KEY (name);

ALTER TABLE ONLY public.digests
    ADD CONSTRAINT pk_digests PRIMARY KEY (key);

ALTER TABLE ONLY public.drafts
    ADD CONSTRAINT pk_drafts PRIMARY KEY (id);

ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT pk_episodes PRIMARY KEY (id);

ALTER TABLE ONLY public.events
    ADD CONSTRAINT pk_events PRIMARY KEY (id);

ALTER TABLE ONLY public.handoffs
    ADD CONSTRAINT pk_handoffs PRIMARY KEY (id);

ALTER TABLE ONLY public.job_runs
    ADD CONSTRAINT pk_job_runs PRIMARY KEY (job, period);

ALTER TABLE ONLY public.mails
    ADD CONSTRAINT pk_mails PRIMARY KEY (id);

ALTER TABLE ONLY public.notices
    ADD CONSTRAINT pk_notices PRIMARY KEY (id);

ALTER TABLE ONLY public.old_decisions
    ADD CONSTRAINT pk_old_decisions PRIMARY KEY (id);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT pk_outbox PRIMARY KEY (id);

ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pk_pages PRIMARY KEY (notice_id);

ALTER TABLE ONLY public.posts
    ADD CONSTRAINT pk_posts PRIMARY KEY (key);

ALTER TABLE ONLY public.preference_versions
    ADD CONSTRAINT pk_preference_versions PRIMARY KEY (id);

ALTER TABLE ONLY public.processes
    ADD CONSTRAINT pk_processes PRIMARY KEY (id);

ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT pk_proposals PRIMARY KEY (id);

ALTER TABLE ONLY public.reactions
    ADD CONSTRAINT pk_reactions PRIMARY KEY (post_key, "user", emoji);

ALTER TABLE ONLY public.slots
    ADD CONSTRAINT pk_slots PRIMARY KEY (uid);

ALTER TABLE ONLY public.suggestions
    ADD CONSTRAINT pk_suggestions PRIMARY KEY (id);

ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT pk_tasks PRIMARY KEY (id);

ALTER TABLE ONLY public.thread_links
    ADD CONSTRAINT pk_thread_links PRIMARY KEY (link, mail_id);

ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT pk_uploads PRIMARY KEY (key);

ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT pk_vectors PRIMARY KEY (model, hash);

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT uq_approvals_case_id_case_version UNIQUE (case_id, case_version);

ALTER TABLE ONLY public.mails
    ADD CONSTRAINT uq_mails_fingerprint UNIQUE (fingerprint);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT uq_outbox_approval_id UNIQUE (approval_id);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT uq_outbox_message_id UNIQUE (message_id);

ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT uq_tasks_kind_key UNIQUE (kind, key);

CREATE INDEX ix_approvals_case_id ON public.approvals USING btree (case_id);

CREATE INDEX ix_audits_week ON public.audits USING btree (week);

CREATE INDEX ix_cases_created_at ON public.cases USING btree (created_at);

CREATE INDEX ix_cases_guest_key ON public.cases USING btree (guest_key);

CREATE INDEX ix_cases_invited_at ON public.cases USING btree (invited_at);

CREATE INDEX ix_cases_listing ON public.cases USING btree (listing);

CREATE INDEX ix_cases_on_cards ON public.cases USING btree (state, promise DESC, id) WHERE (card_number > 0);

CREATE INDEX ix_cases_sender ON public.cases USING btree (sender);

CREATE INDEX ix_cases_state ON public.cases USING btree (state);

CREATE INDEX ix_drafts_case_id ON public.drafts USING btree (case_id);

CREATE INDEX ix_drafts_edited ON public.drafts USING btree (id) WHERE (edited_by IS NOT NULL);

CREATE INDEX ix_events_by_time ON public.events USING btree (at);

CREATE INDEX ix_events_case_id ON public.events USING btree (case_id);

CREATE INDEX ix_handoffs_at ON public.handoffs USING btree (at);

CREATE INDEX ix_handoffs_case_id ON public.handoffs USING btree (case_id);

CREATE INDEX ix_mails_by_time ON public.mails USING btree (received_at);

CREATE INDEX ix_mails_case_id ON public.mails USING btree (case_id);

CREATE INDEX ix_notices_standing ON public.notices USING btree (cleared_at);

CREATE INDEX ix_notices_topic ON public.notices USING btree (topic);

CREATE INDEX ix_outbox_case_id ON public.outbox USING btree (case_id);

CREATE INDEX ix_outbox_sent_at ON public.outbox USING btree (sent_at);

CREATE INDEX ix_posts_case_id ON public.posts USING btree (case_id);

CREATE INDEX ix_posts_message ON public.posts USING btree (channel, ts);

CREATE INDEX ix_slots_case_id ON public.slots USING btree (case_id);

CREATE INDEX ix_slots_starts_at ON public.slots USING btree (starts_at);

CREATE INDEX ix_tasks_in_line ON public.tasks USING btree (kind, urgent DESC, due_at, id);

CREATE INDEX ix_tasks_queue ON public.tasks USING btree (kind, due_at);

CREATE TRIGGER events_append_only BEFORE DELETE OR UPDATE ON public.events FOR EACH ROW EXECUTE FUNCTION public.refuse_change();

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT fk_approvals_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.audits
    ADD CONSTRAINT fk_audits_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.drafts
    ADD CONSTRAINT fk_drafts_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.events
    ADD CONSTRAINT fk_events_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.handoffs
    ADD CONSTRAINT fk_handoffs_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.handoffs
    ADD CONSTRAINT fk_handoffs_mail_id FOREIGN KEY (mail_id) REFERENCES public.mails(id);

ALTER TABLE ONLY public.mails
    ADD CONSTRAINT fk_mails_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT fk_outbox_approval_id FOREIGN KEY (approval_id) REFERENCES public.approvals(id);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT fk_outbox_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.pages
    ADD CONSTRAINT fk_pages_notice_id FOREIGN KEY (notice_id) REFERENCES public.notices(id);

ALTER TABLE ONLY public.posts
    ADD CONSTRAINT fk_posts_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.slots
    ADD CONSTRAINT fk_slots_case_id FOREIGN KEY (case_id) REFERENCES public.cases(id);

ALTER TABLE ONLY public.thread_links
    ADD CONSTRAINT fk_thread_links_mail_id FOREIGN KEY (mail_id) REFERENCES public.mails(id);
