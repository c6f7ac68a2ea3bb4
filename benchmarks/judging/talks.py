"""Judges talk abstracts that real people wrote, sent as pitches to three invented shows.

python -m benchmarks.judging.talks ../shared/data/talks/pyvideo_topics.jsonl

Every talk is about Python, so the unwanted ones are near misses. No weight is fitted to them.
"""

import datetime as dt
import json
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.judging.judged import judge
from benchmarks.judging.labelled import as_mail
from benchmarks.judging.measure import share
from benchmarks.judging.vectors import kept_embeddings
from greenroom_agents.contracts import PitchInput, RecentGuest, Show
from greenroom_agents.local import local_agents
from greenroom_agents.matching.taste import wanted_words
from greenroom_agents.ports import Agents

TOPICS = {
    "data_analysis": "Data analysis and visualisation",
    "machine_learning": "Machine learning",
    "web": "Web development and APIs",
    "databases": "Databases",
    "devops": "Deployment and operations",
    "security": "Security",
    "testing": "Testing",
    "performance_internals": "Performance and language internals",
    "community_education": "Community and teaching",
}
DETAILS = {
    "data_analysis": "statistics, dataframes, notebooks, charts, scientific computing, data pipelines",
    "machine_learning": "neural networks, language processing, computer vision, training and serving models",
    "web": "frameworks, HTTP, browsers, front ends, building and scaling sites",
    "databases": "SQL, queries, schemas, migrations, storage and search engines",
    "devops": "containers, cloud, configuration, monitoring, continuous delivery",
    "security": "attacks, vulnerabilities, cryptography, authentication, privacy",
    "testing": "unit tests, mocks, test tools, continuous integration, code quality",
    "performance_internals": "profiling, concurrency, compilers, interpreters, memory",
    "community_education": "open source projects, conferences, diversity, mentoring, learning to program",
}
SHOWS = (
    {"data_analysis", "machine_learning"},
    {"web", "databases", "devops", "security"},
    {"testing", "performance_internals", "community_education"},
)


@dataclass(frozen=True)
class Talk:
    topic: str
    mail: PitchInput


def load_talks(path: Path) -> list[Talk]:
    talks = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        speaker = row["speakers"][0]
        body = f"Hello,\n\nI would love to come on your show.\n\n{row['abstract']}\n\nThanks,\n{speaker}"
        talks.append(Talk(row["topic"], as_mail(f'"{speaker}" <speaker@example.org>', row["title"], body)))
    random.Random(0).shuffle(talks)
    return talks


def show_wanting(wanted: set[str], past: Sequence[Talk] = (), *, detailed: bool = False) -> Show:
    lines = {topic: f"{name}: {DETAILS[topic]}" if detailed else name for topic, name in TOPICS.items()}
    yes, no = ("\n".join(f"- {lines[t]}" for t in TOPICS if (t in wanted) is side) for side in (True, False))
    episodes = [RecentGuest(name=None, title=talk.mail.subject) for talk in past if talk.topic in wanted]
    return Show(
        preferences=f"## Wanted\n{yes}\n\n## Not wanted\n{no}\n", guests=tuple(episodes), today=dt.date.min
    )


def report_matching(agents: Agents, talks: Sequence[Talk], wanted: set[str], show: Show) -> None:
    judged = [(talk.topic in wanted, judge(agents, talk.mail, show)) for talk in talks]
    good, bad = ([got for fits, got in judged if fits is side] for side in (True, False))
    ranked = np.mean([g.scores.topic_overlap_score > b.scores.topic_overlap_score for g in good for b in bad])
    print(
        f"{', '.join(sorted(wanted))}, {wanted_words(show)} words, {len(show.guests)} episodes: AUC {ranked:.2f}, "
        f"recommendation {share([(got.recommendation == 'book') is fits for fits, got in judged])}, "
        f"bad auto-declined {share([got.auto_declined for got in bad])}, "
        f"good auto-declined {share([got.auto_declined for got in good])}"
    )


def main() -> None:
    agents = local_agents(kept_embeddings())
    talks = load_talks(Path(sys.argv[1]))
    for wanted in SHOWS:
        report_matching(agents, talks[75:], wanted, show_wanting(wanted))
        report_matching(agents, talks[75:], wanted, show_wanting(wanted, detailed=True))
        report_matching(agents, talks[75:], wanted, show_wanting(wanted, talks[:75]))
        report_matching(agents, talks[75:], wanted, show_wanting(wanted, talks[:75], detailed=True))


if __name__ == "__main__":
    main()
