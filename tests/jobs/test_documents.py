"""A user's own books and notes. The texts here are model-written."""

import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.storage import Location
from sasgrade_jobs.corpus import file_formats
from sasgrade_jobs.corpus.documents import documents_in
from sasgrade_jobs.corpus.file_formats import Unreadable
from support import TOPICS, Project

RNG = random.Random(0)
CHAPTERS = {name: [" ".join(RNG.choices(words.split(), k=10)) for _ in range(30)] for name, words in TOPICS.items()}
AROUND = "Furniture"
"""Stands in every menu, script and running head."""


def write_markdown(file):
    chapters = "\n\n".join(f"## {name}\n\n" + "\n\n".join(lines) for name, lines in CHAPTERS.items())
    file.write_text(f"---\ntheme: {AROUND}\n---\n{chapters} [](https://example.org/{AROUND})")


def write_html(file):
    links = f'<li><a href="/">{AROUND}</a>' * 3
    around = f"<script>{AROUND}</script><nav>{AROUND}</nav><div><ul>{links}</ul></div><!-- {AROUND} -->"
    chapters = "".join(f"<h2>{name}</h2><p>" + "<p>".join(lines) for name, lines in CHAPTERS.items())
    file.write_text(f"<title>{AROUND}</title>{around}{chapters}<footer>{AROUND}</footer>", "utf-16")


def write_word(file):
    import docx

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = AROUND
    for name, lines in CHAPTERS.items():
        document.add_heading(name)
        for line in lines:
            document.add_paragraph(line)
    document.save(file)


def write_slides(file):
    from pptx import Presentation

    slides = Presentation()
    for name, lines in CHAPTERS.items():
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = name, "\n".join(lines[:20])
        slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = lines[20]
        slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = lines[21]
        slide.notes_slide.notes_text_frame.text = "\n".join(lines[22:])
    slides.save(file)


def write_pdf(file, *, has_text=True, **options):
    from reportlab.pdfgen.canvas import Canvas

    book = Canvas(str(file), **options)
    for number, lines in enumerate(CHAPTERS.values(), 1):
        for row, line in enumerate([f"{AROUND}, page {number}", *lines] * has_text):
            book.drawString(20, 800 - 15 * row, line)
        book.rect(1, 1, 9, 9)
        book.showPage()
    book.save()


WRITERS = {".md": write_markdown, ".HTML": write_html, ".docx": write_word, ".pptx": write_slides, ".pdf": write_pdf}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_book_is_cut_into_its_parts_without_what_surrounds_them(tmp_path, suffix):
    WRITERS[suffix](tmp_path / f"book{suffix}")
    documents = documents_in(Location.of(tmp_path / f"book{suffix}"))
    titles = ["page 1", "page 2", "page 3"] if suffix == ".pdf" else CHAPTERS
    assert [document.title for document in documents] == [f"book: {title}" for title in titles]
    for document, (name, lines) in zip(documents, CHAPTERS.items(), strict=True):
        assert [word for word in document.text.split() if word != name] == " ".join(lines).split()


@given(st.lists(st.tuples(st.integers(0, 900), st.sampled_from([" ", "\n", "\n\n# "])), max_size=5))
def test_cutting_loses_no_word_and_leaves_no_long_document(tmp_path_factory, runs):
    text = "".join(separator + " ".join(f"w{number}" for number in range(count)) for count, separator in runs)
    file = tmp_path_factory.mktemp("notes") / "notes.txt"
    file.write_text(text)
    documents = documents_in(Location.of(file))
    assert [word for document in documents for word in document.text.split()] == text.split()
    assert max(len(document.text.split()) for document in documents) < 1100


def test_a_small_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(file_formats, "MAX_MARKUP_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "notes.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(Unreadable, match="too large"):
        documents_in(Location.of(tmp_path / "notes.docx"))


def test_a_build_names_and_counts_the_files_that_it_cannot_read(spark, tmp_path):
    (books := tmp_path / "books").mkdir()
    write_pdf(books / "good.pdf")
    write_pdf(books / "photos.pdf", has_text=False)
    write_pdf(books / "locked.pdf", encrypt="secret")
    (books / "cut.pdf").write_bytes((books / "good.pdf").read_bytes()[:200])
    (books / "cut.docx").write_bytes(b"PK\3\4")
    (books / "locked.pptx").write_bytes(b"\xd0\xcf\x11\xe0")
    (books / "old.doc").write_bytes(b"")
    (tmp_path / "profile.toml").write_text('name = "books"\ncorpora.all.folder = "books"\ntfidf.min_df = 1')
    ran = Project(tmp_path).build(flags=["--until", "documents"])
    assert all(count in ran.ok() for count in ("documents 3", "damaged 2", "encrypted 2", "scanned 1", "other files 1"))
    for note in ("damaged: cut.docx; cut.pdf", "encrypted: locked.pdf; locked.pptx", "scanned: photos.pdf", "old.doc"):
        assert note in ran.err
