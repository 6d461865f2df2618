"""Only ``answers/formats/mohler.py`` still imports this. It goes when that file calls ``read_text``."""

from bs4.dammit import UnicodeDammit


def decode(content: bytes) -> str:
    return (UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or "") if content else ""
