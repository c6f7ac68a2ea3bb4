"""What is read every minute or for a digest must not grow with the ledger."""

from datetime import timedelta

from sqlalchemy import event


def test_sqlite_finds_arrivals_by_their_time(new_bench):
    bench, asked = new_bench(), []
    with bench.ledger.read() as books:
        event.listen(books._connection, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
        span = books.now - timedelta(days=7), books.now
        books.activity.arrivals(span)
        books.activity.count_arrivals(span)
        books.activity.last_arrival()

    with bench.ledger.engine.connect() as connection:
        plans = [connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", given).all() for sql, given in asked]
    assert ["ix_mails_by_time" in str(plan) for plan in plans] == [True] * 3, plans
