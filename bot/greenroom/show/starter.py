"""A first preferences.md, for the host to edit."""

from greenroom.show.feed import Feed

PLACEHOLDER = "Replace this line with your subjects, one a line"
_TOPICS_FROM_THE_FEED = 15
_TEMPLATE = """\
# {show}

## Topics I want

{wanted}

## Not interested

- Product launches and sales demos

## What makes a good guest

Someone who did the work themselves, and brings one specific story.
"""


def starter_preferences(show_name: str, typed_topics: str, feed: Feed | None) -> str:
    topics = [topic.strip() for topic in typed_topics.split(",") if topic.strip()]
    if not topics and feed:
        topics = list(dict.fromkeys(each.topics[0] for each in feed.episodes if each.topics))[
            :_TOPICS_FROM_THE_FEED
        ]
    wanted = "\n".join(f"- {topic}" for topic in topics or [PLACEHOLDER])
    return _TEMPLATE.format(show=show_name or "My show", wanted=wanted)
