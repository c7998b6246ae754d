"""YAML as it is written, and what kubectl reads it as."""

SCALARS = {
    **dict.fromkeys(["y", "on", "yes", "True", "ON"], True),
    **dict.fromkeys(["n", "no", "off", "FALSE"], False),
    **dict.fromkeys(["~", "null", "Null", ""], None),
    "1e3": 1000,
    "08": 8,
    "0o17": 15,
    "0755": 493,
    "1_000": 1000,
    "0x1f": 31,
    "-0b11": -3,
    "1.0": 1,
    "4.20": 4.2,
    ".5": 0.5,
    ".5_0": 0.5,
    ".5e1_0": 5_000_000_000,
    **{text: text for text in [".5__0", ".5_", ".5_e1"]},
    "-0.0": 0,
    "9223372036854775807": 2**63 - 1,
    "9223372036854775808": 2.0**63,
    "1e19": 1e19,
    "1.2345678901234567e18": 1234567890123456800,
    **{text: text for text in ["=", "12:30", "2026-01-01", "2026-01-01T00:00:00Z", "1.2.3"]},
    **{text: text for text in ["yEs", "0x", "0o8", "1e400", "._5", "٣", "9" * 5000]},
    "'1'": "1",
    "!!str on": "on",
    "! 12": "12",
    "!ref 3": "3",
    "!!float 3": 3,
    "!!binary aGk=": "hi",
}
KEYS = {"on": "true", "80": "80", "0x10": "16", "4.20": "4.2", "'on'": "on"}

SAMPLE = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\nv: "
# Each file, and the `v` of each object in it.
STREAMS = {
    f"{SAMPLE}|\n  no final newline": ["no final newline\n"],
    f"{SAMPLE}1\n---# note\n{SAMPLE}2\n": [1, 2],
    f"{SAMPLE}1\n---\n\ufeff{SAMPLE}2\n": [1, 2],
    SAMPLE + r"""["a\'b", "a\\'b", "a\\\'b", a\'b, 'a\']""": [["a'b", *[r"a\'b"] * 3, "a\\"]],
    "apiVersion: example.com/v1\nkind: SampleList\nitems: [{metadata: {name: a}, v: 1}]": [1],
}
# Each file with a line that kubectl refuses, the `v` of each object before it, and the line.
BAD_SEPARATORS = {
    f"{SAMPLE}1\n--- &b\n{SAMPLE}2\n": ([], 5),
    f"--- !!map\n{SAMPLE}1\n": ([], 1),
    f'{SAMPLE}1\n--- # note\n{SAMPLE}"x\n-----BEGIN-----\n  y"\n': ([1], 10),
}
# Each file that libyaml reads, and where kubectl stops if it does.
ODD_SPELLINGS = {
    SAMPLE + r'"a\/b"': (4, 4),
    SAMPLE + r"""["a\\/b", 'a\/b', a\/b]""": None,
    SAMPLE + '"a\n  b\\/c"': (4, 4),
    SAMPLE + '"a\\"\n  b\\/c"': (4, 4),
    SAMPLE + "[https://a/b?c=d]": (4, 5),
    SAMPLE + "{a: [b], c: d ? e}": (4, 16),
    SAMPLE + "\n  a: {b?: c}": (5, 7),
    SAMPLE + """{? a: "b?", c: 'd?'}""": None,
    SAMPLE + "\n  a: [b]\n  c: d?e": None,
    f"%YAML 1.1\n---\n{SAMPLE}1": (1, 1),
    f"# note\n%TAG !a! tag:a,2000:\n---\n{SAMPLE}1": (2, 1),
    f"{SAMPLE}1\n...\n%YAML 1.1\n---\n{SAMPLE}2": None,
    r'{"apiVersion": "example.com\/v1", "kind": "Sample", "metadata": {"name": "a"}}': None,
}
SLIPS = [
    *" \n\t\r\x00\x85\xa0\u2028\ufeff-:#?,[]{}&*!|>'\"%@`\\",
    *("\n", "  ", "- ", ": ", " #", "\r\n", "\n\n", "\n# c\n", "\n  a\n", "\n- a\n", "\na: 1\n"),
    *("\n---\n", "\n--- ", "\n...\n", "\n%YAML 1.1\n", "&a ", "*a", "<<: ", "|+\n", "\\'", ".inf"),
    *SCALARS,
    *(f"\n{key}: " for key in [*KEYS, "k" * 1100]),
]


def with_slips(rng, text, slips, *, most):
    """With a few characters put in, left out or replaced, mostly where they change the syntax."""
    for _ in range(rng.randint(0, most)):
        at = rng.randrange(len(text) + 1)
        at = rng.choice([at, text.find("\n", at), text.find("\n", at) + 1, text.find(" ", at) + 1])
        text = text[:at] + rng.choice(["", rng.choice(slips)]) + text[at + rng.randrange(3) :]
    return text
