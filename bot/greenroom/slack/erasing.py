"""Deleting the cards of erased cases, and the mail in their threads."""

from greenroom.ledger.posts import Post
from greenroom.ledger.tasks import Lease
from greenroom.slack.api import SlackOutage, SlackRefused
from greenroom.slack.publisher import Publisher, is_gone


def delete_erased_posts(publisher: Publisher, lease: Lease) -> None:
    with publisher.ledger.read() as books:
        keys = books.erasure.posts_of_erased_cases()
        cards = {key: books.posts.get(key.partition(":mail:")[0]) for key in keys if ":mail:" in key}
    for key in keys:
        if post := publisher.find(lease, key, cards.get(key)):
            _delete(publisher, lease, post)


def _delete(publisher: Publisher, lease: Lease, post: Post) -> None:
    try:
        publisher.api.call("chat.delete", channel=post.channel, ts=post.ts)
    except (SlackRefused, SlackOutage) as error:
        if not is_gone(error):
            raise
    with publisher.ledger.write(lease) as books:
        books.posts.forget(post.key)
