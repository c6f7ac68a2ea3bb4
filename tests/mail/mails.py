"""Builds small mails and attachments."""

import zipfile
from email.message import EmailMessage
from io import BytesIO

from greenroom.mail.reading.reader import MailReader

HOST = "host@show.example"
PITCH = "Ada Quill has baked rye for thirty years."


def raw_mail(body=PITCH, *, sender="Pat Lee <pat@agency.example>", subject="Guest idea", headers=""):
    head = f"From: {sender}\nTo: {HOST}\nSubject: {subject}\n" + (f"{headers}\n" if headers else "")
    return f"{head}\n".encode() + (body if isinstance(body, bytes) else body.encode())


def parse(raw, **options):
    incoming = MailReader([HOST], **options).read(raw, "test")
    assert incoming.refusal is None
    return incoming.mail


def read(body=PITCH, **parts):
    return parse(raw_mail(body, **parts))


def read_html(html, **parts):
    return read(html, headers="Content-Type: text/html; charset=utf-8", **parts)


def message(body=PITCH, *, sender="Pat Lee <pat@agency.example>", subject="Guest idea"):
    built = EmailMessage()
    built["From"], built["To"], built["Subject"] = sender, HOST, subject
    built.set_content(body)
    return built


def read_with_file(data, content_type, name, *, body=PITCH):
    built = message(body)
    maintype, subtype = content_type.split("/")
    built.add_attachment(data, maintype=maintype, subtype=subtype, filename=name)
    return parse(built.as_bytes())


def pdf(*pages):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    output = BytesIO()
    writer.write(output)
    return output.getvalue()


def docx(*paragraphs):
    output = BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
        archive.writestr("word/document.xml", f"<w:document><w:body>{body}</w:body></w:document>")
    return output.getvalue()
