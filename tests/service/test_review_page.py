"""Whole tasks on the review page, in a browser. The answers and grades here are model-written."""

from urllib.request import urlopen

import pytest

from accessibility import assert_accessible
from local_stack import free_port, process, wait_for
from reviews import DOUGH, MARKUP, OF_STUDENTS, QUEUE, email, reviewing, rows_of, write_quiz
from support import TOPICS, delimited, sasgrade

pytestmark = pytest.mark.stack


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def open_review(page, running):
    page.goto(running.url)
    expect(page.locator("#card")).to_be_visible(timeout=30_000)
    expect(page.locator("#counts")).not_to_contain_text("Not scored", timeout=30_000)


def find(page, words):
    """By keyboard, as are the other steps."""
    page.keyboard.press("/")
    with page.expect_response(lambda response: "/view" in response.url and "search=" in response.url):
        page.keyboard.insert_text(words)
    expect(page.locator("#answers")).to_contain_text(words)
    page.keyboard.press("Enter")


def open_group(page, words, members):
    page.locator("#list button", has_text=words).filter(has_text=f"×{members}").click()


def settled(page, action):
    action()
    expect(page.locator("#desk")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        settled(page, lambda key=key: page.keyboard.press(key))


def grades_in(file):
    return {(row["student"].partition("@")[0], row["question_id"]): float(row["grade"]) for row in rows_of(file)}


def moodle_export(folder):
    rows = [["Last name", "First name", "Email address", "State", "Response 1", "Response 2"]]
    rows += [["Roe", name, email(name), "Finished", *texts] for name, texts in OF_STUDENTS.items()]
    (folder / "moodle.csv").write_text(delimited(rows))
    questions = [["question_id", "question", "reference", "max_grade"], [1, *QUEUE, 2], [2, *DOUGH, 2]]
    (folder / "questions.csv").write_text(delimited(questions))
    return folder / "moodle.csv", "--questions", folder / "questions.csv"


def test_from_an_export_to_an_upload_through_a_killed_server(page, tiny, tmp_path):
    answers, grades, scores = (tmp_path / name for name in ("answers.csv", "grades.csv", "scores.csv"))
    sasgrade("import", *moodle_export(tmp_path), "--out", answers).ok()
    with reviewing(tiny, answers, grades) as running:
        open_review(page, running)
        open_group(page, "oldest element", members=3)
        expect(page.locator("#answers h2")).to_contain_text("3 answers that say the same")
        press(page, "c")
        page.keyboard.insert_text("- Good")
        press(page, "Escape", "2", "Enter")
        expect(page.locator("#saved")).to_contain_text("Saved 2 for 3 answers")

        running.process.kill()
        running.process.wait()
        press(page, "g", "1", "Enter")
        expect(page.locator("#mistake")).to_contain_text("Not saved")
        expect(page.locator("#saved")).to_be_empty()
    assert grades_in(grades) == {("ann", "1"): 2, ("ben", "1"): 2, ("cem", "1"): 2}

    with reviewing(tiny, answers, grades) as running:
        open_review(page, running)
        expect(page.locator("#counts dd").first).to_have_text("3")
        while page.locator("#card").is_visible():
            press(page, "1" if "2 · " in page.inner_text("#asked") else "0", "Enter")
        expect(page.locator("#advice")).to_have_text("You are done")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download scores").click()
        download.value.save_as(scores)

    ran = sasgrade("gradebook", scores, "--for", "moodle", "--out", tmp_path / "upload.csv")
    assert "A person graded all 12 answers" in ran.err
    assert [row["Short answers"] for row in rows_of(tmp_path / "upload.csv")] == ["3", "3", "3", "1", "1", "1"]
    tiny.run("score", answers, "--model", "tiny", "--graded", grades, "--out", tmp_path / "again.csv").ok()
    assert rows_of(tmp_path / "again.csv") == rows_of(scores)

    sasgrade("feedback", scores, "--out", tmp_path / "pages").ok()
    page.goto((tmp_path / "pages" / f"{email('Ann')}.html").as_uri())
    expect(page.get_by_text("- Good", exact=True)).to_be_visible()
    assert_accessible(page)
    tiny.run("appeal", scores, "--student", email("Ann"), "--graded", grades, "--out", tmp_path / "appeal").ok()
    page.goto((tmp_path / "appeal/record.html").as_uri())
    expect(page.get_by_text("Every grade repeats")).to_be_visible()
    assert_accessible(page)


def test_members_undo_names_and_a_second_tab(context, page, tiny, tmp_path):
    grades, asked = tmp_path / "grades.csv", []
    context.on("request", lambda request: asked.append(request.url))
    with reviewing(tiny, write_quiz(tmp_path), grades) as running:
        open_review(page, running)
        open_group(page, "oldest element", members=3)
        assert "example.org" not in page.content()
        press(page, "n")
        expect(page.locator("#answers")).to_contain_text("Ben, ben@example.org")
        assert_accessible(page)

        press(page, "x", "Space", "g", "1", ",", "5", "Enter")
        assert grades_in(grades) == {("ben", "1"): 1.5, ("cem", "1"): 1.5}
        expect(page.locator("#answers")).to_contain_text("Taken out of its group")
        press(page, "u")
        assert not grades_in(grades)
        press(page, "9", "Enter", "Escape")
        expect(page.locator("#mistake")).to_contain_text("off its scale of 0 to 2")

        other = context.new_page()
        open_review(other, running)
        for tab in (page, other):
            find(tab, "onerror")
        assert other.locator("#answers .text").inner_text() == MARKUP
        assert other.locator("img").count() == 0
        press(other, "0", "Enter")
        press(page, "2", "Enter")
        expect(page.locator("#mistake")).to_contain_text("another tab")
        assert grades_in(grades) == {("dee", "2"): 0}
        expect(page.locator("#grade")).to_have_value("0")

        press(page, "Escape")
        find(page, "الخميرة")
        assert page.locator("#answers .text").evaluate("text => getComputedStyle(text).direction") == "rtl"
        press(page, "?")
        assert_accessible(page)
    assert all(url.startswith(running.url) for url in asked)


def test_rubric_points_are_ticked_by_keyboard_and_a_number_is_still_a_grade(page, tiny, tmp_path):
    grades, rubric = tmp_path / "grades.csv", tmp_path / "rubric.csv"
    rubric.write_text("question_id,point_id,key_point,points\n2,yeast,Yeast is alive,1\n2,gas,A gas forms,1\n")
    with reviewing(tiny, write_quiz(tmp_path), grades, "--rubric", rubric) as running:
        open_review(page, running)
        find(page, "The oven is warm.")
        assert_accessible(page)
        press(page, "Enter")
        expect(page.locator("#mistake")).to_contain_text("Give a grade first")
        for place, (key, wanted) in enumerate((("p", "Missing"), ("Tab", "Partly met"))):
            press(page, key, "ArrowDown")
            while not page.locator("#criteria fieldset").nth(place).get_by_label(wanted).is_checked():
                press(page, "ArrowDown")
        expect(page.locator("#grade")).to_have_attribute("placeholder", "0.5")
        press(page, "Enter")
        (row,) = rows_of(grades)
        assert (row["grade"], row["point_marks"]) == ("0.5", '{"yeast": "missing", "gas": "partly met"}')

        find(page, "Gas from yeast.")
        press(page, "p", "2", "Enter")
        assert (grades_in(grades)["fay", "2"], rows_of(grades)[-1]["point_marks"]) == (2, "")


def write_class(folder, texts):
    rows = [[f"s{row}@example.org", f"Student {row:03}", "2", *DOUGH, text, 2] for row, text in enumerate(texts)]
    header = ["student", "name", "question_id", "question", "reference", "answer", "max_grade"]
    (folder / "answers.csv").write_text(delimited([header, *rows]))
    return folder / "answers.csv"


LONG = "The baker kneads the dough, and waits for a long time. " * 150


@pytest.fixture(scope="module")
def crowd_review(tiny, tmp_path_factory):
    """Thirty say the same. Each test leaves no grade behind."""
    folder = tmp_path_factory.mktemp("crowd")
    texts = [*["Gas from yeast"] * 30, "The oven is warm.", "Salt does it.", "Use <ul> here", "Use <ol> here", LONG]
    with reviewing(tiny, write_class(folder, texts), folder / "grades.csv") as running:
        yield running, folder / "grades.csv"


@pytest.fixture
def crowd(page, crowd_review):
    running, file = crowd_review
    open_review(page, running)
    yield lambda: rows_of(file) if file.exists() else []
    while page.locator("#undo").is_visible():
        settled(page, page.locator("#undo").click)
    assert not file.exists() or not rows_of(file)


def test_a_second_enter_or_click_saves_nothing(page, crowd):
    settled(page, page.locator("#list button", has_text="The oven").click)
    press(page, "0", "Enter", "Enter")
    assert [row["answer"] for row in crowd()] == ["The oven is warm."]
    page.locator("#list button", has_text="Salt").click()
    settled(page, lambda: page.locator("#usual button").first.dblclick(delay=150))
    assert len(crowd()) == 2


def test_a_search_for_one_student_grades_only_that_one(page, crowd):
    press(page, "n")
    find(page, "Student 007")
    press(page, "1", "Escape", "c")
    page.keyboard.insert_text("See me")
    press(page, "Control+Enter")
    assert [(row["student"], row["comment"]) for row in crowd()] == [("s7@example.org", "See me")]


@pytest.mark.parametrize("typed", ["1 but vague", "1/2", "0 unclear, ask"])
def test_keys_do_nothing_else_while_a_field_is_typed_in(page, crowd, typed):
    find(page, "Salt")
    press(page, "0", "Enter")
    page.keyboard.type(typed)
    press(page, "Enter")
    expect(page.locator("#grade")).to_have_value(typed)
    expect(page.locator("#mistake")).to_contain_text("Type one number")
    expect(page.locator("#search")).to_have_value("Salt")
    assert [row["grade"] for row in crowd()] == ["0.0"]


def test_a_grade_counts_after_a_member_is_taken_out_and_undo_brings_all_back_after_a_reload(page, crowd):
    open_group(page, "Gas from yeast", members=30)
    page.fill("#comment", "Well put")
    page.locator("#member-4").uncheck()
    expect(page.get_by_role("button", name="Save for 29 answers")).to_be_visible()
    press(page, "2", "Enter")
    assert [row["grade"] for row in crowd()] == ["2.0"] * 29
    press(page, "j", "j")
    page.reload()
    expect(page.locator("#card")).to_be_focused()
    press(page, "u")
    assert not crowd()
    expect(page.locator("#answers")).to_contain_text("Gas from yeast")
    expect(page.locator("#grade")).to_have_value("2")
    expect(page.locator("#comment")).to_have_value("Well put")
    expect(page.locator("#answers input:not(:checked)")).to_have_id("member-4")


def test_an_error_is_at_the_field_and_in_view(page, crowd):
    page.locator("#list button", has_text="Salt").click()
    press(page, "0", "Enter")
    page.locator("#list button", has_text="The baker").click()
    press(page, "5", "Enter")
    expect(page.locator("#mistake")).to_contain_text("off its scale")
    expect(page.locator("#mistake")).to_be_in_viewport(ratio=1)
    expect(page.locator("#grade")).to_be_in_viewport(ratio=1)
    expect(page.locator("#saved")).to_be_empty()


def test_tags_are_shown_as_typed_and_part_a_group(page, crowd, tiny, tmp_path):
    find(page, "<ul>")
    expect(page.locator("#answers .text")).to_have_text(["Use <ul> here"])
    scores = page.context.new_page()
    table = write_class(tmp_path, ["Use <ul> here"])
    tiny.run("score", table, "--model", "tiny", "--report", tmp_path / "scores.html").ok()
    scores.goto((tmp_path / "scores.html").as_uri())
    expect(scores.locator(".answer .text").first).to_have_text("Use <ul> here")


def test_a_quiz_goes_through_the_check_to_a_statement_and_an_upload(page, tiny, tmp_path):
    """The server is killed in the middle of the check."""
    words = TOPICS["Sailing"].split()
    texts = [f"Yeast gives off gas, {one} {other}." for one in words for other in words]
    answers, grades, scores = write_class(tmp_path, texts), tmp_path / "grades.csv", tmp_path / "scores.csv"

    def grade_until(advice):
        while page.inner_text("#advice") != advice:
            expect(page.locator("#counts")).to_contain_text("Left to read")
            press(page, "2", "Enter")

    with reviewing(tiny, answers, grades, "--max-error", "0.2") as running:
        open_review(page, running)
        grade_until("Check the rest at random")
        press(page, "2", "Enter")
        expect(page.locator("#answers")).to_contain_text("Drawn at random")
        assert "model says" not in page.inner_text("#desk")
        assert_accessible(page)
        drawn = page.inner_text("#answers .text")
        press(page, "2", "Enter", "u")
        expect(page.locator("#answers")).to_contain_text("Drawn at random")
        expect(page.locator("#answers .text")).to_have_text(drawn)
        running.process.kill()
    with reviewing(tiny, answers, grades, "--max-error", "0.2") as running:
        open_review(page, running)
        expect(page.locator("#answers .text")).to_have_text(drawn)
        grade_until("You are done")
        statement = page.inner_text("#reason")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download scores").click()
        download.value.save_as(scores)
    assert f"A person graded {len(rows_of(grades))} of 144 answers, and the model tiny@" in statement
    assert len(rows_of(grades)) < 72
    assert statement in sasgrade("gradebook", scores, "--for", "moodle", "--out", tmp_path / "upload.csv").err


def test_each_example_of_the_services_docs_works(page, tiny, tmp_path):
    port, log = free_port(), tmp_path / "log"
    command = ["sasgrade", "serve", "--model", "tiny", "--registry", tiny.registry, "--port", port, "--workers", 1]
    with process(command, {}, log):
        wait_for("the service", lambda: urlopen(f"http://127.0.0.1:{port}/readyz"))
        page.goto(f"http://127.0.0.1:{port}/docs")
        expect(page.locator(".opblock-post")).to_have_count(2)
        for route in page.locator(".opblock-post").all():
            route.locator(".opblock-summary-control").click()
            route.get_by_role("button", name="Try it out").click()
            with page.expect_response("**/v1/*") as reply:
                route.get_by_role("button", name="Execute").click()
            assert reply.value.status == 200


def test_a_page_of_another_origin_can_neither_read_nor_post(page, tiny, tmp_path):
    """Even if it knows the address. The other origin is this same server under its other name."""
    grades = tmp_path / "grades.csv"
    with reviewing(tiny, write_quiz(tmp_path), grades) as running:
        other = running.url.replace("127.0.0.1", "localhost") + "other"
        page.route(other, lambda route: route.fulfill(body="<p>Another site", content_type="text/html"))
        page.goto(other)
        outcomes = page.evaluate(
            """async url => {
              const body = JSON.stringify({seen: {0: null}, scoring: 1, grade: 2});
              const tries = [fetch(url + "view"), fetch(url + "grade", {method: "POST", mode: "no-cors", body})];
              return (await Promise.allSettled(tries)).map(one => one.status);
            }""",
            running.url,
        )
        assert outcomes == ["rejected", "rejected"]
    assert not grades.exists()
