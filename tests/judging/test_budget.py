from greenroom.runtime.spending import budget_left, note_spending
from greenroom_agents.contracts import Usage
from tests.support.mails import pitch

UNPRICED = Usage(model="home-made", input_tokens=120_000, output_tokens=5_000, cost_usd=None)


def test_tokens_without_a_price_count_against_the_days_budget(new_bench, database_url):
    bench = new_bench(OPENAI_API_KEY="sk-unused", DATABASE_URL=database_url)
    (case_id,) = bench.store(pitch())
    with bench.ledger.write() as books:
        mail_id = books.mails.of_case(case_id)[0].id
        calls = [UNPRICED, Usage(model="embeddings", cost_usd=0.25)]
        books.handoffs.add(case_id, mail_id, "extract", {}, ValueError("cut off"), usage=calls)
        assert budget_left(books, bench.policy) == 0.5
        note_spending(books, "http", [UNPRICED, UNPRICED])
        assert budget_left(books, bench.policy) == 0

    bench.work()
    assert "budget" in bench.problems[0]
    bench.clock.advance(days=1)
    with bench.ledger.read() as books:
        assert budget_left(books, bench.policy) == 1
