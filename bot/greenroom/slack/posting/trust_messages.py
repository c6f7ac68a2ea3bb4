"""Posts suggested edits, and the answers to "what if"."""

from dataclasses import dataclass

from greenroom.base.errors import UserError
from greenroom.domain.records.suggestions import SuggestionStatus
from greenroom.evaluation.replay import stored_pitches
from greenroom.evaluation.whatif import USUAL_LIMIT, Replayer
from greenroom.ledger.books import Ledger
from greenroom.ledger.running.tasks import Lease
from greenroom.show.library import Library
from greenroom.slack.posting.publisher import Publisher
from greenroom.slack.views.blocks import Message, plain, section
from greenroom.slack.views.trust import suggestion_message, whatif_message


@dataclass(frozen=True)
class TrustMessages:
    ledger: Ledger
    publisher: Publisher
    library: Library
    replayer: Replayer

    def draw_suggestion(self, lease: Lease) -> None:
        with self.ledger.read() as books:
            suggestion = books.learning.suggestion(int(lease.key))
            cases = [books.cases.get(case_id) for case_id in suggestion.case_ids]
        message = suggestion_message(suggestion, cases)
        self.publisher.show(
            lease, f"suggestion:{suggestion.id}", message, needed=suggestion.fate is SuggestionStatus.OPEN
        )

    def answer_whatif(self, lease: Lease) -> None:
        key = f"whatif:{lease.key}"
        if self.publisher.find(lease, key):
            return
        # Asked before the replay, so that an outage of Slack does not have it paid for again and again.
        self.publisher.api.call("auth.test")
        with self.ledger.read() as books:
            proposal = books.learning.proposal(int(lease.key))
            pitches = stored_pitches(books, USUAL_LIMIT)
        try:
            show = self.library.show(record=False)
            result = self.replayer.what_if(pitches, show, proposal.text)
            message = whatif_message(proposal.id, show.preferences, proposal.text, result)
        except UserError as refusal:
            message = Message(str(refusal), [section(plain(f"The replay failed. {refusal}"))])
        self.publisher.post(lease, key, message)
