import pytest

from tests.browser.lab import chromium, serve


# Playwright keeps an event loop running, which would be in the way of other modules' tests.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lessons")) as server:
        yield server


@pytest.fixture
def open_notebook(server, browser):
    """Open a lesson by its file name, or a new notebook with the given `cells`."""
    opened = []

    def open_(name=None, cells=None, **window):
        if cells is not None:
            name = server.write(f"scratch{len(list(server.folder.iterdir()))}.ipynb", *cells)
        opened.append(server.open(browser, name, **window))
        return opened[-1]

    yield open_
    for notebook in opened:
        notebook.close()
