import pytest

from tools.wire.release import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def source(release, tmp_path_factory):
    return release.unpack(tmp_path_factory.mktemp(release.commit))
