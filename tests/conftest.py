import os

import hypothesis
import pytest

pytest.register_assert_rewrite("support", "guards")

# The verifier checks the IR after each pass, in child processes too.
os.environ["INTRINC_VERIFY"] = "1"
# No test reads or writes the user's cache. Those of the cache switch it on, in a folder of their own.
os.environ["INTRINC_NO_CACHE"] = "1"

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--refresh", action="store_true", help="rewrite the expected output of the file-driven tests")
    parser.addoption("--programs", type=int, default=20, help="how many random kernels to try on each machine")
    parser.addoption("--seed", type=int, default=0, help="which random kernels to try")


@pytest.fixture
def expect_file(request):
    """Compares text with a file, or with --refresh, writes the file."""

    def expect(path, text):
        if request.config.getoption("--refresh"):
            path.write_text(text)
        assert text == path.read_text(), f"{path.name} is out of date; if the change is meant, run pytest --refresh"

    return expect


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, made the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
