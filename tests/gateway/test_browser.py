"""Each page's main path in headless Chromium, against `eligo up`. Any script error or policy violation fails a test."""

import json
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lexicon.omop.made_up import write_athena
from tests.running import QUIET_CHROMIUM, program
from tests.trials import trials

SCRIPT = "<script>alert(1)</script>"
TRIAL = (
    f"Inclusion Criteria:\r\n* 🏠 {SCRIPT} history of asthma\r\n"
    "Exclusion Criteria:\r\n* Liver or kidney failure\r\n* Epilepsy\r\n"
)
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET_CHROMIUM)


@pytest.fixture
def page(browser, service):
    troubles = []
    with browser.new_context(base_url=service.url) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else troubles.append(dialog))
        page.on("console", lambda line: "Content Security Policy" in line.text and troubles.append(line.text))
        page.on("request", lambda sent: sent.url.startswith((service.url, "data:")) or troubles.append(sent.url))
        yield page
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert troubles == []


@pytest.fixture(scope="module")
def corpus(service):
    job = service.submit("annotate", documents=[{"id": SCRIPT, "text": TRIAL}, *trials(60)])
    return service.wait(job)["id"]


def underlined(page, line, label):
    """The text that is drawn above the solid line of each entity of one type."""
    script = """([line, label]) => [...document.querySelectorAll(`#c${line} [data-label$="${label}"]`)].map(first =>
        [...document.querySelectorAll(`#c${line} [data-entity="${first.dataset.entity}"]:not(.gap)`)]
            .map(stroke => stroke.parentNode.textContent.trim()).join(" "))"""
    return page.evaluate(script, [line, label])


def as_upload(name, documents):
    content = "".join(json.dumps(document) + "\n" for document in documents).encode()
    return {"name": name, "mimeType": "application/x-ndjson", "buffer": content}


def test_a_pasted_trial_is_highlighted_where_its_entities_are(page):
    page.goto("/")
    page.get_by_role("main").get_by_role("link", name="New job").click()
    page.get_by_label("Paste the criteria").fill(TRIAL)
    page.get_by_role("button", name="Start").press("Enter")
    expect(page.locator("#c1 .marked")).to_have_text(f"🏠 {SCRIPT} history of asthma")
    assert "asthma" in underlined(page, 1, "Condition")
    assert sorted(underlined(page, 2, "Condition")) == ["Liver failure", "kidney failure"]
    page.locator("#c3 [data-entity]").click()
    expect(page.locator("tr:focus")).to_contain_text("forbidden")
    expect(page.locator("tr:focus")).to_contain_text("Disease or Syndrome")
    page.get_by_role("link", name="By category").click()
    expect(page.locator(".branch", has_text="Health Status").locator(".branch #c3")).to_be_visible()


def test_a_correction_reaches_the_cohort_and_leaves_the_model_s_output(page, service, tmp_path):
    write_athena(tmp_path)
    page.goto("/new/lexicon")
    page.get_by_label("Upload files").set_input_files(sorted(tmp_path.rglob("CONCEPT*.csv")))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("heading", name="Card")).to_be_visible()

    job = service.wait(service.submit("annotate", documents=[{"id": "a", "text": TRIAL}]))["id"]
    before = list(service.results(job))
    page.goto(f"/jobs/{job}")
    page.get_by_role("link", name="Correct criterion 3").click()
    page.get_by_role("button", name="No criterion").click()
    expect(page.locator("#result")).to_contain_text("What will be saved")
    page.get_by_role("button", name="Accept and save").click()
    expect(page.locator("#c3")).to_contain_text("corrected")
    page.get_by_role("button", name="Make the cohort").click()
    expect(page.locator(".account", has_text="Epilepsy")).to_contain_text("needs no rule")
    assert list(service.results(job)) == before


def test_the_status_page_follows_a_job_and_acts_on_it(page, service):
    page.goto("/")
    job = service.submit("annotate", documents=trials(4000))
    row = page.locator(".jobs > li", has_text=job)
    expect(row).to_contain_text("a second")
    row.get_by_role("button", name="Cancel").click()
    expect(page.locator(".badge")).to_contain_text("cancelled")
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="Status")).to_be_visible()
    expect(row).to_have_count(0)


def test_a_double_click_starts_one_job_whose_page_follows_it_with_its_options_open(page, service):
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.goto("/new/annotate")
    page.get_by_label("Upload files").first.set_input_files(as_upload("twice.jsonl", trials(4000)))
    page.get_by_role("button", name="Start").dblclick()
    page.get_by_text("Options").click()
    [job] = [job["id"] for job in service.list("jobs") if job["title"] == "twice.jsonl"]
    expect(page.get_by_role("main")).to_contain_text("a second")
    expect(page.get_by_text("auto")).to_be_visible()
    service.cancel(job)
    expect(page.locator(".badge")).to_contain_text("cancelled")
    assert len(sent) == 1


def test_a_click_that_is_held_through_a_redrawing_counts(page, service):
    job = service.wait(service.submit("annotate", documents=trials(1)))["id"]
    page.goto("/")
    page.locator(f"#{job}").get_by_text("Download").click()
    later = service.submit("annotate", documents=trials(1))
    expect(page.locator(f"#{later} .succeeded")).to_be_visible()
    expect(page.locator(f"#{job} summary")).to_be_focused()
    expect(page.locator(f"#{job}").get_by_role("link", name="brat")).to_be_visible()
    page.locator(f"#{job} a").first.hover()
    page.mouse.down()
    service.delete("jobs", later)
    for _ in range(2):
        page.wait_for_event("requestfinished")
    page.mouse.up()
    expect(page).to_have_url(re.compile(job))


def test_a_failed_job_shows_its_cause(page):
    page.goto("/new/annotate")
    page.get_by_label("Upload files").first.set_input_files(as_upload("<b>empty.jsonl", []))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("<b>empty.jsonl")


def test_a_corpus_is_searched_by_words_and_facets(page, corpus):
    page.goto(f"/jobs/{corpus}")
    expect(page.get_by_text("Page 1 of 8")).to_be_visible()
    page.get_by_role("searchbox").fill("ASTHMA <script>")
    page.get_by_role("searchbox").press("Enter")
    page.get_by_role("complementary").get_by_role("link", name="inclusion").click()
    expect(page.get_by_text("1 criterion", exact=True)).to_be_visible()
    page.get_by_role("link", name="history of asthma").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(SCRIPT)
    page.get_by_role("link", name="All trials").click()
    page.get_by_role("link", name="Prevalence").first.click()
    expect(page.get_by_role("row").filter(has=page.get_by_role("link", name="Age", exact=True))).to_contain_text("60")
    page.get_by_role("link", name="Thresholds").click()
    page.get_by_role("searchbox").fill("hba1c")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("heading", name="Lower limit")).to_be_visible()
    expect(page.get_by_role("rowheader").first).to_contain_text("%")
    with page.expect_download() as download:
        page.get_by_text("Download").click()
        page.get_by_role("link", name="csv", exact=True).click()
    assert download.value.suggested_filename == "scriptalert1_script_and_60_more-annotated.csv"


def test_clusters_are_cut_named_and_trained_from(page, corpus):
    page.goto(f"/new/cluster?input.job={corpus}")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".dendrogram")).to_be_visible()
    first_cut = page.url
    page.get_by_label("The scheme's name").fill("mine")
    page.get_by_label("Category", exact=True).first.fill("Typed")
    page.get_by_label("Category", exact=True).first.press("Enter")
    page.get_by_label("Threshold").fill("0.9")
    page.get_by_role("button", name="Cut again").click()
    expect(page).not_to_have_url(first_cut)
    expect(page.locator("output")).to_have_text("0.9")
    expect(page.locator('[value="Typed"]').first).to_be_visible()
    names = page.get_by_label("Category", exact=True).all()
    for number, name in enumerate(names):
        name.fill(SCRIPT if number % 2 else "Even")
    names[-1].fill("?")
    page.get_by_role("button", name="Save and train").click()
    expect(page.locator(".error")).to_be_in_viewport()
    names[-1].fill("Even")
    page.get_by_role("button", name="Save and train").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Category model mine")
    expect(page.get_by_text("in 2 categories")).to_be_visible()
    expect(page.locator(".matrix")).to_be_visible()
    page.wait_for_function("() => document.images[0].naturalWidth > 0")
    page.get_by_role("link", name="Models").click()
    page.locator("summary", has_text="mine").first.click()
    expect(page.get_by_text("cross validation").first).to_be_visible()


def test_a_click_on_a_count_lists_its_instances(page):
    text = f"🏠 {SCRIPT}\r\nsevere asthma"
    end = len(text)
    gold = [{"type": "Qualifier", "spans": [[end - 13, end - 7]]}, {"type": "Condition", "spans": [[end - 6, end]]}]
    predicted = [{"type": "Condition", "spans": [[end - 13, end]]}]
    page.goto("/new/evaluate")
    for side, entities in (("Gold standard", gold), ("Predictions", predicted)):
        upload = as_upload("side.jsonl", [{"id": SCRIPT, "text": text, "entities": entities}])
        page.get_by_role("group", name=side).get_by_label("Upload files").set_input_files(upload)
    page.get_by_text("Options").click()
    page.get_by_label("Protocol").first.select_option("omop8")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("row", name="extra_qualifier").get_by_role("link").click()
    expect(page.locator(".reference mark")).to_have_text("asthma")
    expect(page.locator(".prediction mark")).to_have_text("severe asthma")


def test_the_api_documentation_loads_from_the_gateway_alone(page):
    page.goto("/docs")
    expect(page.get_by_text("Split trials into criteria and annotate them.")).to_be_visible()
