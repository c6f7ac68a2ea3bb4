"""How much of a mail is read. Strangers write the input, so every step has a bound."""

from greenroom.base.user_files import MB, spell_size
from greenroom.domain.mail import MAX_MAIL_BYTES

MAIL_LIMIT = f"the limit of {spell_size(MAX_MAIL_BYTES)}"
MAX_PIPE_BYTES = 200 * MB
MAX_UNPACKED_RATIO = 100
MAX_JSON_VALUES = 1_000_000
MAX_FIELDS = 500
MAX_FOLDER_DEPTH = 50
MAX_BAD_ROWS_RUNNING = 100
MAX_CELL_CHARS = 1_000_000
MAX_ROW_CHARS = 2_000_000
MAX_LINES_IN_A_ROW = 2_000
MAX_LINES = 1_000_000
MAX_PARTS = 500
MAX_NESTING = 20
MAX_HEADERS = 2_000
MAX_HEADER_CHARS = 8_000
MAX_SUBJECT_CHARS = 500
MAX_NAME_CHARS = 200
MAX_REFERENCES = 50
MAX_TEXT_CHARS = 50_000
MAX_HTML_CHARS = 500_000
MAX_HTML_TAGS = 10_000
MAX_HTML_ATTRIBUTES = 100
MAX_ATTACHMENTS_READ = 5
MAX_ATTACHMENT_CHARS = 20_000
MAX_PDF_BYTES = 15 * MB
MAX_PDF_PAGES = 10
MAX_PDF_SECONDS = 10


class Refusal(Exception):
    """The input cannot be read as a mail. The message says why."""
