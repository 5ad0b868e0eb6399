"""The gateway behind nginx with deploy/nginx.conf, which ends TLS."""

import ssl
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from eligo.core.settings import Settings
from eligo.store.database import open_database
from eligo.store.keys import create_key
from tests.running import QUIET_CHROMIUM, Deployment, Process, certificate, eventually, free_port, listening, program

SERVER = Path(__file__).parents[2] / "deploy/nginx.conf"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    with Deployment(folder) as site:
        site.public_url, (site.ca, key_file) = f"https://localhost:{port}", certificate(folder)
        with closing(open_database(Settings(data_dir=str(folder / "data")))) as database:
            site.key = create_key(database, "ward", admin=False)
        server = SERVER.read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
        server = server.replace("http://127.0.0.1:8000", site.url).replace("/etc/ssl/eligo.pem", str(site.ca))
        server = server.replace("/etc/ssl/eligo.key", str(key_file))
        paths = "".join(f"{name}_temp_path {folder / name};" for name in TEMPORARY)
        whole = (
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {paths}\n{server} }}"
        )
        (folder / "nginx.conf").write_text(whole)
        nginx = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        site.processes.append(Process(nginx, folder / "nginx.log"))
        site.gateway()
        eventually(lambda: listening(port), seconds=30)
        yield site


def test_a_browser_signs_in_sends_a_form_and_signs_out_without_leaving_https(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET_CHROMIUM)
        page, asked = browser.new_page(base_url=site.public_url, ignore_https_errors=True), []
        page.set_default_timeout(120_000)
        page.on("request", lambda request: asked.append(request.url))
        page.goto("/")
        page.locator("input[name=key]").fill(site.key)
        page.locator("input[name=key]").press("Enter")
        page.get_by_role("main").get_by_role("link", name="New job").click()
        [cookie] = page.context.cookies()
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
        page.get_by_label("Paste the criteria").fill("Adults with asthma")
        page.get_by_role("button", name="Start").click()
        page.wait_for_url(f"{site.public_url}/jobs/job-*")
        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("input[name=key]")).to_be_visible(timeout=120_000)
        assert page.context.cookies() == []
    assert [url for url in asked if not url.startswith((site.public_url, "data:"))] == []


def test_other_clients_get_a_secure_cookie_and_addresses_that_stay_behind_the_proxy(site):
    with httpx.Client(base_url=site.public_url, verify=ssl.create_default_context(cafile=site.ca), timeout=60) as http:
        assert "Secure" in http.post("/sign-in", data={"key": site.key}).headers["Set-Cookie"]
        upload = http.post("/v1/datasets", content=bytes(2 << 20), headers={"Origin": site.public_url})
        assert http.get(upload.headers["Location"]).json()["size"] == 2 << 20
        assert http.post("/v1/datasets", headers={"Origin": "https://elsewhere.example"}).status_code == 403
        assert http.get("/new", follow_redirects=True).url == f"{site.public_url}/new/"
