"""Prints the text of the PDF on standard input.

It runs as a process of its own, because only a process can be stopped when a crafted file never finishes.
"""

import sys
from contextlib import suppress
from io import BytesIO
from itertools import islice

from pypdf import PageObject, PdfReader

_MAX_MEMORY_BYTES = 1024**3


def _limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))


def _link_targets(page: PageObject) -> list[str]:
    targets = []
    with suppress(Exception):  # A broken link is no reason to lose the page.
        for annotation in page.annotations or ():
            action = annotation.get_object().get("/A")
            target = str(action.get_object().get("/URI", "")) if action else ""
            if target.startswith(("http://", "https://")):
                targets.append(target)
    return targets


def main(max_pages: int, max_chars: int) -> None:
    _limit_memory()
    pages = list(islice(PdfReader(BytesIO(sys.stdin.buffer.read())).pages, max_pages))
    text = "\n\n".join(page.extract_text() for page in pages).strip()
    if text:
        links = dict.fromkeys(link for page in pages for link in _link_targets(page) if link not in text)
        sys.stdout.buffer.write("\n".join([text, *links])[:max_chars].encode("utf-8", "ignore"))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
