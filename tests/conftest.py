import functools
import logging
import os
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings
from support import optional

from senta.engine import schedule
from senta.sources import files

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SENTA_EXAMPLES", 100)),
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def many_tasks(monkeypatch):
    """Cut even a tiny corpus into as many tasks as a large one."""
    monkeypatch.setattr(schedule, "_SMALL", 0)


@pytest.fixture(params=["whole", "in pieces"])
def any_block_size(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(files, "BLOCK_BYTES", 13)


@pytest.fixture
def file(tmp_path):
    """Write a file and return its path."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture(scope="session")
def start_cluster():
    """Start a real multi-process Dask cluster, with every socket on the loopback interface."""
    distributed = optional("distributed")

    @contextmanager
    def start(workers):
        cluster = distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
        with cluster, distributed.Client(cluster, set_as_default=False) as connected:
            yield connected

    return start


@pytest.fixture(scope="module")
def client(start_cluster):
    with start_cluster(2) as connected:
        yield connected


def pytest_generate_tests(metafunc):
    """With SENTA_FIREFOX=all, every browser test runs in Firefox too."""
    if "show" in metafunc.fixturenames:
        is_core = metafunc.definition.get_closest_marker("firefox")
        in_both = is_core or os.environ.get("SENTA_FIREFOX") == "all"
        metafunc.parametrize("program", ["chromium", "firefox-esr"] if in_both else ["chromium"])


@pytest.fixture(scope="module")
def launch():
    """Gives the browser of a program, which it starts once."""
    with optional("playwright.sync_api").sync_playwright() as driver:

        @functools.cache
        def launched(program):
            if not (path := shutil.which(program)):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
            if program == "chromium":
                return driver.chromium.launch(executable_path=path, args=["--disable-quic"])
            return driver.firefox.launch(executable_path=path, channel="moz-firefox")

        yield launched


@pytest.fixture
def show(launch, program, tmp_path):
    """Open a list's page offline. It must raise no error, fetch nothing and open no dialog.

    With `dialogs`, a list, they are dismissed and their types are added to it.
    """
    context, trouble = launch(program).new_context(offline=True), []

    def opened(units, dialogs=trouble, name="review.html"):
        units.write(tmp_path / name)
        page = context.new_page()
        for event in ("pageerror", "console", "requestfailed"):
            page.on(event, lambda happening: trouble.append(happening))
        page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
        page.goto((tmp_path / name).as_uri())
        page.locator(".current").wait_for()
        return page

    yield opened
    context.close()
    assert not trouble
