"""Connect and Sync in the real window."""

import pytest

from connect.stand_ins import SECRET
from support import model_text
from tellmark.gui.connect import menu
from tellmark.gui.connect.connect_dialog import ConnectDialog
from tellmark.gui.connect.sync_dialog import SyncDialog
from tellmark.steps.keys import list_keys

pytestmark = pytest.mark.parametrize("server", ["ojs"], indirect=True)


def test_connecting_and_a_round(window, campaign, server, pdf, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    paper = server.submit(original := pdf())
    window.visit(campaign.path, "Detect")
    menu.start_sync(window, window.session)
    window.settle()
    form = window.findChild(ConnectDialog)
    form.address.setText(f"{server.url}/submissions")
    form.user.setText(server.user)
    form.secret.setText("wrong")
    form.go.click()
    window.settle()
    assert "did not accept" in form.problem.text()
    form.secret.setText(SECRET)
    form.go.click()
    window.settle()

    dialog = window.findChild(SyncDialog)
    assert dialog.go.text() == "&Upload 1 copy" and server.served(paper) == original
    server.review(paper, "ann", model_text(next(list_keys(campaign)).watermark))
    dialog.go.click()
    window.settle()
    assert server.served(paper) != original
    assert dialog.headline.text() == "1 new review. Flagged: 1."

    dialog.put_back.click()
    window.settle()
    assert server.served(paper) != original
    dialog.go.click()
    window.settle()
    assert server.served(paper) == original
