"""Makes the message with a given key exist once and show the given content."""

import hashlib
import json
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from greenroom.ledger.books import Ledger
from greenroom.ledger.running.posts import Post
from greenroom.ledger.running.tasks import Lease, LeaseLost
from greenroom.runtime.notices import outage_over
from greenroom.slack.api import SlackApi, SlackOutage, SlackRefused, is_deleted, is_out_of_reach
from greenroom.slack.views.blocks import Message
from greenroom.upkeep.tasks import UpkeepTask

_UNCHANGEABLE = ("cant_update_message", "edit_window_closed")
_CLOCK_SLACK = timedelta(minutes=10)
_AS_TEXT = {"parse": "none", "link_names": False}


class MessageGone(Exception):
    """Somebody deleted it."""


class MessageStuck(Exception):
    """It can no longer be changed. It stays on record, since it may have to be erased."""


def is_left_behind(error: SlackRefused | SlackOutage, post: Post, channel_in_use: Callable[[], str]) -> bool:
    """A channel in use that is out of reach is an outage. One that the host has given up is not waited for."""
    return is_out_of_reach(error) and post.channel != channel_in_use()


@dataclass(frozen=True)
class Publisher:
    ledger: Ledger
    api: SlackApi

    def find(self, lease: Lease, key: str, parent: Post | None = None) -> Post | None:
        """The message, if it exists. After a post whose answer was lost, Slack is searched for it."""
        with self.ledger.read() as books:
            post = books.posts.get(key)
        if post is None or post.ts:
            return post
        ts = self._search(post, parent)
        with self.ledger.write(lease) as books:
            if ts:
                books.posts.update(key, ts=ts)
            elif books.posts.get(key) == post:
                # Otherwise the post has arrived since the search, and its sender has said so.
                books.posts.forget(key)
            return books.posts.get(key)

    def post(
        self,
        lease: Lease,
        key: str,
        message: Message,
        parent: Post | None = None,
        *,
        channel: str | None = None,
        carrying: Mapping[str, str] = {},
        **about: Any,
    ) -> None:
        channel, token = parent.channel if parent else channel or self.api.channel, uuid.uuid4().hex
        with self.ledger.write(lease) as books:
            books.posts.add(Post(key, token, channel, books.now, content_hash=_hash(message), **about))
            payload = {"token": token, "key": key, "stamp": str(books.lineage.stamp()), **carrying}
        try:
            posted = self.api.call(
                "chat.postMessage",
                channel=channel,
                thread_ts=parent and parent.ts,
                metadata={"event_type": "greenroom_post", "event_payload": payload},
                unfurl_links=False,
                unfurl_media=False,
                **_AS_TEXT,
                **message.payload,
            )
        except (SlackRefused, SlackOutage) as error:
            if error.code:
                with self.ledger.write(lease) as books:
                    books.posts.forget(key)
            raise
        self._note_post(key, token, posted["channel"], posted["ts"])

    def update(self, lease: Lease, post: Post, message: Message, channel: Callable[[], str]) -> None:
        """`channel` tells where such a message would be posted now."""
        if post.content_hash == _hash(message):
            return
        try:
            self.api.call("chat.update", channel=post.channel, ts=post.ts, **_AS_TEXT, **message.payload)
        except (SlackRefused, SlackOutage) as error:
            # What the message shows is unknown now, so the next update must not be skipped.
            self._note_update(lease, post, None)
            if is_deleted(error):
                raise MessageGone from error
            if error.code in _UNCHANGEABLE or is_left_behind(error, post, channel):
                raise MessageStuck from error
            raise
        self._note_update(lease, post, _hash(message))

    def show(
        self, lease: Lease, key: str, message: Message, parent: Post | None = None, *, needed: bool = True
    ) -> None:
        """Updates the message, or posts it if it is missing and still `needed`."""
        if post := self.find(lease, key, parent):
            try:
                self.update(lease, post, message, lambda: parent.channel if parent else self.api.channel)
                return
            except MessageGone:
                with self.ledger.write(lease) as books:
                    books.posts.forget(key)
            except MessageStuck:
                with self.ledger.write(lease) as books:
                    books.posts.forget(key)
                    books.posts.add(replace(post, key=f"left:{post.token}"))
                    books.tasks.request(UpkeepTask.DELETE_ERASED_POSTS, "all")
        if needed:
            self.post(lease, key, message, parent)

    def _note_post(self, key: str, token: str, channel: str, ts: str) -> None:
        """Needs no lease. If ours came so late that another worker has given up on it, it is taken down."""
        with self.ledger.write() as books:
            outage_over(books, "slack")
            if (awaited := books.posts.get(key)) and awaited.token == token:
                books.posts.update(key, channel=channel, ts=ts)
                return
        with suppress(SlackRefused, SlackOutage):
            self.api.call("chat.delete", channel=channel, ts=ts)
        raise LeaseLost(key)

    def _note_update(self, lease: Lease, post: Post, content_hash: str | None) -> None:
        try:
            with self.ledger.write(lease) as books:
                latest = books.posts.get(post.key)
                is_undisturbed = latest and latest.content_hash == post.content_hash
                books.posts.update(post.key, content_hash=content_hash if is_undisturbed else None)
                if content_hash:
                    outage_over(books, "slack")
        except LeaseLost:
            # Ours may have landed on top of a newer update. A hash that fits nothing has it drawn again,
            # even by a worker that is in the middle of drawing it.
            with self.ledger.write() as books:
                books.posts.update(post.key, content_hash=uuid.uuid4().hex)
                books.tasks.request_again(lease)
            raise

    def _search(self, post: Post, parent: Post | None) -> str | None:
        oldest = f"{(post.attempted_at - _CLOCK_SLACK).timestamp():.6f}"
        method, thread = (
            ("conversations.replies", {"ts": parent.ts}) if parent else ("conversations.history", {})
        )
        for message in self.api.messages(method, channel=post.channel, oldest=oldest, limit=200, **thread):
            if message.get("metadata", {}).get("event_payload", {}).get("token") == post.token:
                return str(message["ts"])
        return None


def _hash(message: Message) -> str:
    return hashlib.sha256(json.dumps(message.payload).encode()).hexdigest()
