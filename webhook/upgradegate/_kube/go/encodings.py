"""The `byte` and `uuid` formats, and base64 in JSON."""

import binascii
import re


def is_uuid(text: str) -> bool:
    return bool(re.fullmatch("(?ia)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", text))


def is_base64(text: str) -> bool:
    """Whether the text is base64 in the standard alphabet, padded, and not empty."""
    return len(text) % 4 == 0 and bool(re.fullmatch("[A-Za-z0-9+/]+={0,2}", text))


def decode_base64(text: str) -> bytes:
    """A value of the `byte` format as rules see it. Raises ValueError.

    This reads the URL alphabet, so it refuses the `+` and `/` that `is_base64` allows.
    """
    if fault := re.search(r"[^-\w=\r\n]", text, re.ASCII):
        raise ValueError(f"illegal base64 data at input byte {fault.start()}")
    standard = text.translate(str.maketrans("-_", "+/", "\r\n"))
    try:
        return binascii.a2b_base64(standard, strict_mode=True)
    except binascii.Error:
        raise ValueError(f"illegal base64 data at input byte {len(text) // 4 * 4}") from None


def require_standard_base64(text: str) -> str:
    """Check the text of a `[]byte` field, where line breaks do not count. Raises ValueError."""
    letter, gap = "[A-Za-z0-9+/]", "[\r\n]*+"
    whole = re.match(f"{gap}(?:(?:{letter}{gap}){{4}})*+", text)
    start = whole.end() if whole else 0
    last = re.match(f"((?:{letter}{gap}){{0,3}})((?:={gap}){{0,2}})", text[start:])
    letters, padding = last.groups() if last else ("", "")
    count = len(re.findall(letter, letters))
    is_padded = count >= 2 and padding.count("=") == 4 - count
    if start == len(text) or (is_padded and start + len(letters + padding) == len(text)):
        return text
    if start + len(letters) == len(text):
        fault = len(text) - count
    elif count == 2 and start + len(letters + padding) == len(text):
        fault = len(text)  # one `=` is missing
    else:
        fault = start + len(letters + padding if is_padded else letters)
    raise ValueError(f"illegal base64 data at input byte {fault}")
