import pytest

from tests.history.past import Past


@pytest.fixture
def past(new_bench):
    return Past(new_bench())
