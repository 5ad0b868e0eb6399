"""The editor and the queue in Chromium: by keyboard, by pointer, and with two people at once."""

import pytest
from playwright.sync_api import expect

from tests.gateway.test_browser import browser, page  # noqa: F401 (They are fixtures.)

TEXT = "Exclusion Criteria:\n* 🏠 Mild rash, mild stroke or epilepsy, except lacunar stroke\n* Asthma\n* Gout\n"


@pytest.fixture
def job(service):
    return service.wait(service.submit("annotate", documents=[{"id": "a", "text": TEXT}]))["id"]


@pytest.fixture
def tab(page, service, job):  # noqa: F811
    return page


def edit(tab, service, job):
    service.correct(job, 1, 1, form='not has("rash")')
    tab.goto(f"/jobs/{job}/trials/1/criteria/1")


def test_a_rule_is_built_by_keyboard_and_shown_before_it_is_saved(tab, service, job):
    edit(tab, service, job)
    for words, key in (("epilepsy", "t"), ("lacunar stroke", "e")):
        tab.keyboard.press("/")
        tab.keyboard.type(f"{words}\n{key}")
        expect(tab.locator("#result")).to_contain_text(words)
    for _ in range(4):
        tab.keyboard.press("Tab")
    tab.keyboard.type("2 weeks")
    expect(tab.locator("#result")).to_contain_text("epilepsy in the last 14 days")
    assert service.criteria(job, 1)[0]["form"] == 'not has("rash")'
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#c1")).to_contain_text("corrected")
    assert (
        service.criteria(job, 1)[0]["form"] == 'not (has("rash") or has("epilepsy", within=14, but=["lacunar stroke"]))'
    )


def test_words_are_selected_by_pointer_and_the_second_to_save_keeps_them(tab, service, job):
    edit(tab, service, job)
    tab.evaluate(
        """() => {
            const walker = document.createTreeWalker(document.querySelector(".marked"), NodeFilter.SHOW_TEXT);
            while (!walker.nextNode().data.includes("stroke"));
            const node = walker.currentNode, at = node.data.indexOf("stroke");
            getSelection().setBaseAndExtent(node, at + 1, node, at + 4);
        }"""
    )
    expect(tab.get_by_label("Selected words")).to_have_value("tro")
    tab.keyboard.press("t")
    expect(tab.locator("#result")).to_contain_text("stroke")
    service.correct(job, 1, 1, form='not has("epilepsy")')
    tab.keyboard.press("a")
    expect(tab.get_by_role("alert").first).to_contain_text("It now reads: not epilepsy")
    tab.get_by_role("button", name="Save mine").click()
    expect(tab.locator("#c1")).to_contain_text("corrected")
    assert service.criteria(job, 1)[0]["form"] == 'not (has("rash") or has("stroke"))'


def test_one_key_accepts_and_moves_on_and_another_undoes_it(tab, service, job):
    tab.goto(f"/jobs/{job}/trials/1")
    tab.get_by_role("link", name="Review, least confident first").click()
    for key, left in (("a", 3), ("u", 2), ("a", 3), ("a", 2), ("a", 1)):
        expect(tab.locator("#editor")).to_be_visible()
        expect(tab.get_by_text(f"{left} of 3 left")).to_be_visible()
        tab.wait_for_load_state()
        tab.keyboard.press(key)
    expect(tab.get_by_text("Every criterion is accepted")).to_be_visible()
    assert [criterion["confidence"] for criterion in service.criteria(job, 1)] == [1, 1, 1]
