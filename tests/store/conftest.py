import pytest

from tests.store.support import Replica


@pytest.fixture
def replica(tmp_path):
    """Makes stores that stand for one project on several machines."""
    return lambda name="here", store_id="0123456789abcdef": Replica(tmp_path / name / store_id)


@pytest.fixture
def bank(replica):
    return replica()
