from email.utils import formatdate


def as_delivered(mail):
    """As saved from a mailbox just now. Without a date, a saved mail is of unknown age."""
    return f"Received: by mx.show.example; {formatdate()}\r\n".encode() + mail.as_bytes()
