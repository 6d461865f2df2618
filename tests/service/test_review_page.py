"""Whole tasks on the review page, in a browser. The answers and grades here are model-written."""

import re

import pytest

from accessibility import assert_accessible
from reviews import DOUGH, MARKUP, OF_STUDENTS, QUEUE, email, reviewing, rows_of, write_quiz
from support import delimited, sasgrade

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
        find(page, "Oldest  element")
        expect(page.locator("#answers h2")).to_contain_text("3 answers that say the same")
        press(page, "2", "c")
        page.keyboard.insert_text("- Good")
        press(page, "Control+Enter")
        expect(page.locator("#saved")).to_contain_text("Saved for 3 answers")

        running.process.kill()
        running.process.wait()
        press(page, "g", "1", "Enter")
        expect(page.locator("#problem")).to_contain_text("Not saved")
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
    assert "0 of 12 answers still wait" in ran.err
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
        find(page, "Oldest  element")
        assert "example.org" not in page.content()
        press(page, "n")
        expect(page.locator("#answers")).to_contain_text("Ben, ben@example.org")
        assert_accessible(page)

        press(page, "x", "Space", "g", "1", ",", "5", "Enter")
        assert grades_in(grades) == {("ben", "1"): 1.5, ("cem", "1"): 1.5}
        expect(page.locator("#answers")).to_contain_text("Taken out of its group")
        press(page, "u")
        assert not grades_in(grades)
        press(page, "9", "Enter")
        expect(page.locator("#problem")).to_contain_text("off its scale of 0 to 2")

        other = context.new_page()
        open_review(other, running)
        for tab in (page, other):
            find(tab, "onerror")
        assert other.locator("#answers .text").inner_text() == MARKUP
        assert other.locator("img").count() == 0
        press(other, "0", "Enter")
        press(page, "2", "Enter")
        expect(page.locator("#problem")).to_contain_text("another tab")
        assert grades_in(grades) == {("dee", "2"): 0}
        expect(page.locator("#grade")).to_have_value("0")

        find(page, "الخميرة")
        assert page.locator("#answers .text").evaluate("text => getComputedStyle(text).direction") == "rtl"
        press(page, "?")
        assert_accessible(page)
    assert all(url.startswith(running.url) for url in asked)


def test_rubric_points_are_ticked_by_keyboard_and_the_audit_is_blind(page, tiny, tmp_path):
    grades, rubric = tmp_path / "grades.csv", tmp_path / "rubric.csv"
    rubric.write_text("question_id,point_id,key_point,points\n2,yeast,Yeast is alive,1\n2,gas,A gas forms,1\n")
    with reviewing(tiny, write_quiz(tmp_path), grades, "--rubric", rubric) as running:
        open_review(page, running)
        find(page, "The oven is warm.")
        assert_accessible(page)
        for key, wanted in (("1", "Missing"), ("2", "Partly met")):
            while not page.locator("#criteria fieldset").nth(int(key) - 1).get_by_label(wanted).is_checked():
                press(page, key)
        expect(page.locator("#grade")).to_have_attribute("placeholder", "0.5")
        press(page, "Enter")
        (row,) = rows_of(grades)
        assert (row["grade"], row["point_marks"]) == ("0.5", '{"yeast": "missing", "gas": "partly met"}')

        press(page, "a")
        expect(page.locator("#answers")).to_contain_text("Drawn at random")
        expect(page.locator("#grade")).to_have_value("")
        assert "model says" not in page.inner_text("#card")
        press(page, "g", "1", "Enter")
        expect(page.locator("#audit")).to_contain_text(re.compile(r"of 1 audited answer\. .* to \d+% \(95% interval"))
    assert sum(bool(row["audit_after"]) for row in rows_of(grades)) == 1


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
