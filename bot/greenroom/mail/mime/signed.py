"""Takes the text out of a mail that is signed but not encrypted. No signature is checked."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile

# The object identifiers of RFC 5652, and the tags of X.690.
_SIGNED_DATA = (0x06, bytes.fromhex("2a864886f70d010702"))
_DATA = (0x06, bytes.fromhex("2a864886f70d010701"))
_OCTETS, _OCTETS_IN_PIECES, _CONSTRUCTED = 0x04, 0x24, 0x20
_MOST_ELEMENTS = 100_000
_PGP_OPENING = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: .{1,100}\n){0,5}", re.MULTILINE)


def signed_content(data: bytes) -> bytes:
    """The MIME part inside an S/MIME signature, or b"". The ASN.1 libraries put no bound on their work."""
    elements = islice(_elements(data), _MOST_ELEMENTS)
    if _SIGNED_DATA not in islice(elements, 2):
        return b""
    after_the_type = islice(dropwhile(_DATA.__ne__, elements), 2, None)
    pieces = takewhile(lambda element: element[0] in (_OCTETS, _OCTETS_IN_PIECES), after_the_type)
    return b"".join(content for _, content in pieces)


def without_pgp_armour(text: str) -> str:
    opening = _PGP_OPENING.search(text)
    if opening is None:
        return text
    signed, _, signature = text[opening.end() :].partition("-----BEGIN PGP SIGNATURE-----")
    after = signature.partition("-----END PGP SIGNATURE-----")[2]
    return text[: opening.start()] + re.sub(r"(?m)^- (?=-)", "", signed) + after


def _elements(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each tag in the order written, with its content unless that is further elements."""
    position = 0
    while position + 2 <= len(data):
        tag, length = data[position : position + 2]
        position += 2
        if length & 0x80:
            width = length & 0x7F
            length, position = int.from_bytes(data[position : position + width]), position + width
        if tag & _CONSTRUCTED:
            length = 0
        yield tag, data[position : position + length]
        position += length
