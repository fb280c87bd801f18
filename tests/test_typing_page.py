"""The typing page, in Chromium."""

import pytest
from playwright.sync_api import expect
from serving import build, chromium, server, watched_page, without_counts

LINES = [*["i want to go home"] * 4, *["i want to be here"] * 2, "i want to get it", "so 𐐨𐐩𐐪 it"]
PHONE = {"viewport": {"width": 340, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("typing"), {"text": LINES}, min_count=1)


@pytest.fixture(scope="module")
def origin(db):
    with server(db) as client:
        yield str(client.base_url).rstrip("/")


@pytest.fixture
def page(browser, origin):
    with watched_page(browser, origin) as opened:
        opened.goto(f"{origin}/-/nextword")
        expect(marked(opened)).to_have_text("I")
        yield opened


def box(page):
    return page.get_by_role("textbox", name="Type something")


def marked(page):
    return page.get_by_role("listbox").get_by_role("option", selected=True).locator(".word")


def held_back(page, ending):
    """Keep back the answers to texts with this ending, until the test lets them go."""
    held = []

    def route(route):
        if route.request.post_data_json.get("q", "").endswith(ending):
            held.append(route)
        else:
            route.continue_()

    page.route("**/complete.json", route)
    return held


def test_by_keyboard(page):
    keys = page.keyboard
    keys.type("i want to g")
    expect(marked(page)).to_have_text("go")
    keys.press("ArrowDown")
    expect(marked(page)).to_have_text("get")
    keys.press("ArrowUp")
    keys.press("Tab")
    expect(box(page)).to_have_value("i want to go ")
    keys.press("Tab")
    expect(box(page)).to_have_value("i want to go home ")
    keys.type(".")
    expect(box(page)).to_have_value("i want to go home.")


def test_tab_does_not_trap_the_keyboard(page):
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box(page)).not_to_be_focused()
    box(page).focus()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_label("Method")).to_be_focused()
    expect(box(page)).to_have_value("")


def test_a_screen_reader_is_told_the_suggestions(page):
    box(page).fill("i want to g")
    expect(page.get_by_role("status")).to_have_text("go, get")
    page.keyboard.press("ArrowDown")
    active = box(page).get_attribute("aria-activedescendant")
    expect(page.locator(f"#{active}")).to_contain_text("get")
    box(page).fill("zzzzzz")
    expect(page.get_by_role("status")).to_have_text("No suggestions")


def test_a_word_replaces_what_was_typed_at_the_caret(page):
    box(page).fill("😀 so 𐐨𐐩 it")
    for _ in " it":
        page.keyboard.press("ArrowLeft")
    page.get_by_role("option", name="𐐨𐐩𐐪").click()
    expect(box(page)).to_have_value("😀 so 𐐨𐐩𐐪 it")
    page.keyboard.press("Control+z")
    expect(box(page)).to_have_value("😀 so 𐐨𐐩 it")


def test_a_slow_reply_never_overwrites_a_newer_one(page):
    held = held_back(page, "g")
    box(page).fill("i want to g")
    box(page).fill("i want to b")
    expect(marked(page)).to_have_text("be")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.evaluate("fetch(location.href).then((later) => later.text())")
    expect(marked(page)).to_have_text("be")


def test_tab_waits_for_the_answer_to_the_text_as_it_is(page):
    box(page).fill("i want to ")
    expect(marked(page)).to_have_text("go")
    held = held_back(page, "b")
    with page.expect_request("**/complete.json"):
        page.keyboard.type("b")
    page.keyboard.press("Tab")
    expect(box(page)).to_have_value("i want to b")
    held[0].continue_()
    expect(box(page)).to_have_value("i want to be ")


def test_methods_bars_and_the_rows_behind_an_explanation(page):
    box(page).fill("i want to ")
    page.get_by_label("Method").select_option("stupid-backoff")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("0.571")
    first, second, *_ = (bar.bounding_box()["width"] for bar in page.locator(".bar").all())
    assert second == pytest.approx(first / 2, abs=1)
    expect(page.locator(".matched td")).to_have_text(["<s> i want to", "4", "7"])
    sql = page.get_by_role("link", name="in SQL").get_attribute("href")
    page.locator(".matched").get_by_role("link", name="4").click()
    expect(page.locator("td.col-word")).to_contain_text("go")
    expect(page.locator("td.col-count")).to_have_text("4")
    page.evaluate("sql => location.href = sql", sql)
    expect(page.locator("td.col-total").first).to_have_text("7")


def test_text_stays_text_and_out_of_addresses(page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    box(page).fill("secret <img src=x onerror=alert(1)> i want to b")
    expect(marked(page)).to_have_text("be")
    assert addresses and not any("secret" in address for address in [*addresses, page.url])
    page.route("**/complete.json", lambda r: r.fulfill(json=[{"word": "<img src=x>", "score": 1}]))
    box(page).fill("a")
    expect(marked(page)).to_have_text("<img src=x>")


def test_a_long_text_and_a_lost_server(page):
    box(page).fill("so it " * 30_000 + "i want to b")
    expect(marked(page)).to_have_text("be")
    page.route("**/complete.json", lambda route: route.abort())
    box(page).fill("i want to g")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/complete.json")
    box(page).click()
    expect(marked(page)).to_have_text("go")
    expect(page.locator("#problem")).to_be_empty()


def test_on_a_phone(browser, origin):
    with watched_page(browser, origin, **PHONE) as page:
        for path in ("/", "/-/nextword/report", "/-/nextword/phrase?q=want", "/-/nextword"):
            page.goto(origin + path)
            assert page.evaluate("document.documentElement.scrollWidth") == 340, path
        box(page).fill("i want to ")
        page.get_by_role("option", name="be ").tap()
        expect(box(page)).to_have_value("i want to be ")
        expect(box(page)).to_be_focused()


def test_a_model_without_counts(browser, db):
    with server(without_counts(db)) as client, watched_page(browser, str(client.base_url)) as page:
        page.goto(str(client.base_url.join("/-/nextword")))
        expect(page.get_by_label("Method").locator("option")).to_have_text(["kneser-ney"])
        box(page).fill("i want to b")
        expect(marked(page)).to_have_text("be")
        page.locator(".matched").get_by_role("link").click()
        expect(page.locator("td.col-word")).to_contain_text("be")
