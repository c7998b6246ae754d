"""Expressions that reach every CEL library, and generated values for them to work on."""

from typing import NamedTuple

from tests.support.rule_probes import showing

INTEGERS = [0, 1, -1, 2, 3, 5, -3, 7, 10, 1000, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]
DOUBLES = [0, 1, -1, 2, 0.5, -2.5, 1.005, 1234567.891, 1e-7, 1e21, 2.0**53, 2.0**63, 1e19, 1e308]


def text(samples, alphabet, **schema):
    """A string field whose values are samples, often with a few characters changed."""

    def generate(rng):
        value = list(rng.choice(samples))
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) if alphabet else 0):
            at = rng.randint(0, len(value))
            value[at : at + rng.choice([0, 1, 1, 2])] = rng.choice(["", rng.choice(alphabet)])
        return "".join(value)

    return Field({"type": "string", "maxLength": 300, **schema}, generate)


def one_of(schema, samples):
    return Field(schema, lambda rng: rng.choice(samples))


def list_of(item):
    return Field(
        {"type": "array", "maxItems": 4, "items": item.schema},
        lambda rng: [item.generate(rng) for _ in range(rng.randint(0, 4))],
    )


def map_of(item):
    return Field(
        {"type": "object", "maxProperties": 3, "additionalProperties": item.schema},
        lambda rng: {key: item.generate(rng) for key in rng.sample("abc", rng.randint(0, 3))},
    )


class Field(NamedTuple):
    schema: dict
    generate: object


class Topic(NamedTuple):
    """In `expressions`, one a line, `$name` reads a field. `since` is a minor version."""

    fields: dict
    expressions: str
    since: int = 32

    @property
    def properties(self):
        return {name: field.schema for name, field in self.fields.items()}

    @property
    def rules(self):
        lines = self.expressions.replace("$", "self.").strip().splitlines()
        return [showing(line.strip(), f"#{index}#") for index, line in enumerate(lines)]

    def generate(self, rng):
        return {name: field.generate(rng) for name, field in self.fields.items()}


INTEGER = one_of({"type": "integer"}, INTEGERS)
SMALL = one_of({"type": "integer"}, range(-2, 8))
DOUBLE = one_of({"type": "number"}, DOUBLES)
BOOLEAN = one_of({"type": "boolean"}, [True, False])
WORD = text(["", "a", "b", "ab", "aa", "é"], "", maxLength=4)
SENTENCE = text(
    ["", "a,b,,c", " Ab\tab ", "héllo wörld", "aaaa", "😀a\u2003"], 'ab, É\n"\\\x1c\xa0'
)
INT_OR_STRING = one_of({"x-kubernetes-int-or-string": True, "maxLength": 4}, [0, 5, "", "a", "5%"])
NUMERAL = text(
    [
        "0",
        "-12",
        "1.5",
        "1e3",
        "true",
        "F",
        "9223372036854775807",
        "18446744073709551615",
        "inf",
        "NaN",
        "0x1p-2",
        "1e308",
    ],
    "0189+-._ex ٣",
)
TIME = text(
    [
        "2024-02-29T23:59:59Z",
        "1969-12-31T23:59:59.5-07:30",
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59.999999999Z",
        "2021-03-14T09:59:00+01:00",
    ],
    "01234569:-+.,TZz",
)
ZONE = text(["UTC", "", "America/New_York", "Asia/Kathmandu", "+05:30", "-00:30", "9:5"], "0:-x")
SPAN = text(["0", "1h30m", "-1.5s", "100ms", "1µs", "2562047h", ".5m", "1ns"], "0159.-+hmsnd ")
ADDRESS = text(
    [
        *("10.0.0.1", "127.0.0.1", "0.0.0.0", "255.255.255.255", "224.0.0.9", "169.254.1.1"),
        *("::", "::1", "2001:db8::a", "fe80::1%e", "ff12::1", "::ffff:1.2.3.4", "1:2:3:4:5:6:7:8"),
        *("1:0:0:2:0:0:0:3", "1:2:3:4:5:6:1.2.3.4"),
    ],
    "0012569aFg.::%/",
)
PREFIX = text(
    ["10.0.0.0/8", "10.0.0.1/32", "0.0.0.0/0", "::/0", "2001:db8::1/32", "::ffff:1.2.3.4/120"],
    "01239f.:/%+",
)
LINK = text(
    [
        *(
            "https://example.test:8443/a%20b/c?x=1&x=2&y#top",
            "http://u:p@[::1]:80/",
            "/a b?q=%41+b",
        ),
        *(
            "mailto:a@b",
            "HTTP://é.test/é",
            "//h/p",
            "*",
            "s://[fe80::1%25e]/",
            "a://b#c",
            "",
            "s://[1.2.3.4]",
            "s://[::ffff:1.2.3.4]",
        ),
    ],
    "/:@?#%&=;[]a2 +\t<|é",
)
AMOUNT = text(
    [
        "0",
        "1",
        "1000m",
        "1.5Gi",
        "-2k",
        "12e3",
        "1E",
        "8Ei",
        "0.1n",
        "512Ki",
        "1.0",
        "9223372036854775807",
        "100Ti",
    ],
    "0159.-+kKMim ",
)
VERSION = text(
    ["1.2.3", "1.2.3-rc.1", "1.2.3-rc.a+b.7", "v01.2", "1", "1.10.0-2", "18446744073709551615.0.0"],
    "0019.-+va_",
)
NAME = text(
    [
        *(
            "a",
            "my-name",
            "a.b",
            "a-",
            "1a",
            "x.test/Name_1",
            "a" * 63,
            "a." * 126 + "a",
            "",
            "YQ==",
        ),
        *(
            "123e4567-e89b-12d3-a456-426614174000",
            "2024-02-29",
            "2024-02-29T10:00:00.5+01:00",
            "/p",
        ),
    ],
    "aZ09-._/=é\n",
)
PATTERN = text(
    ["a+", "^a.*b$", "[a-c]*", "(a|b),", r"\w+\b", "", r"\pL{2}", "(?i)AB", "(?P<n>a)"],
    r"a()[]*+?{}\|^$2-",
)
TEMPLATE = text(["%s", "%d", "%f", "%.2f", "%e", "%x %X", "%b%%", "%o", "%.0f", "%.20e"], "%.1sdz")

TOPICS = {
    "numbers": Topic(
        {"i": INTEGER, "j": INTEGER, "x": DOUBLE, "y": DOUBLE, "s": NUMERAL},
        """
        $i + $j
        $i - $j
        $i * $j
        $i / $j
        $i % $j
        -$i
        uint($i) + uint($j) * 2u
        uint($i) - uint($j)
        [uint($i) / uint($j), uint($i) % uint($j)]
        [string($x + $y), string($x - $y), string($x * $y), string($x / $y), string(-$x)]
        [$i < $j, $i <= $x, $x > $i, $x >= $y, dyn($i) == $x, dyn($x) != $i]
        [uint($i) < $j, uint($i) >= $x, dyn(uint($i)) == $j]
        $x / $y < 1.0
        int($x)
        uint($x)
        string(double($i))
        int($s)
        uint($s)
        string(double($s))
        bool($s)
        [type($i) == int, type($x) == double, type($s) == string]
        $i in [1, 2, 3]
        dyn($x) in [1, 2, 3]
        [1, 2, 3][$i]
        dyn([1, 2, 3])[$x]
        {1: 'a', 2: 'b'}[$i]
        {dyn(1): 'a', dyn(true): 'b'}[dyn($i > 0)]
        """,
    ),
    "logic": Topic(
        {"i": SMALL, "j": SMALL, "b": BOOLEAN, "v": INT_OR_STRING, "w": INT_OR_STRING},
        """
        1 / $i > 0 || $b
        $b && 1 % $i == 0
        1 / $i > 0 && 1 % $j == 0 && $b
        $b ? 1 / $i : 1 % $j
        [$i, $j].all(n, 4 / n > 1)
        [$i, $j].exists(n, 4 / n > 1)
        [$i, $j].exists_one(n, 4 / n > 1)
        [$v == $w, $v == 5, $v != 'a', type($v) == string]
        $v + $w
        $v - $w
        $v * 2
        -$v
        $v < $w
        $v >= 1
        size($v)
        $v.size()
        $v.startsWith('a')
        'a'.contains($v)
        $v.matches('^[0-9]+%')
        'a'.matches($v)
        $v.find('a')
        $v.lowerAscii()
        $v.indexOf('a')
        $v.split('%')
        int($v)
        string($v)
        bytes($v)
        $v || $b
        !$v
        $v ? 1 : 2
        $v.field
        has($v.field)
        $v[0]
        1 in $v
        isIP($v)
        isQuantity($v)
        $v.getHours()
        dyn($b) + 1
        dyn($b) < 1
        dyn([1]) < 1
        """,
    ),
    "strings": Topic(
        {"s": SENTENCE, "t": WORD, "u": WORD, "i": SMALL, "j": SMALL, "p": PATTERN},
        """
        [size($s), size(bytes($s))]
        [$s.contains($t), $s.startsWith($t), $s.endsWith($t), $s < $t, bytes($s) >= bytes($t)]
        [$s + $t, string(bytes($s) + b'!'), $s.lowerAscii(), $s.upperAscii(), $s.trim()]
        strings.quote($s)
        $s.charAt($i)
        [$s.indexOf($t), $s.lastIndexOf($t)]
        $s.indexOf($t, $i)
        $s.lastIndexOf($t, $i)
        $s.substring($i)
        $s.substring($i, $j)
        [$s.replace($t, $u), $s.replace($t, $u, $i)]
        [$s.split($t), $s.split($t, $i)]
        $s.matches($p)
        $s.find($p)
        [$s.findAll($p), $s.findAll($p, $i)]
        """,
    ),
    "interpolation": Topic(
        {"f": TEMPLATE, "i": INTEGER, "x": DOUBLE, "y": DOUBLE, "s": SENTENCE, "b": BOOLEAN},
        """
        $f.format([$i, uint(7)])
        $f.format([$x])
        $f.format([$x / $y])
        $f.format([$s, bytes($s)])
        $f.format([$b])
        $f.format([{$s: [$x / $y], 'z': [1.0]}])
        $f.format([[duration('1.5s'), timestamp(0), type($i), null]])
        $f.format([optional.of(1)])
        """,
    ),
    "collections": Topic(
        {
            "a": list_of(SMALL),
            "b": list_of(INTEGER),
            "w": list_of(WORD),
            "x": list_of(DOUBLE),
            "m": map_of(SMALL),
            "n": map_of(SMALL),
            "k": WORD,
            "i": SMALL,
        },
        """
        [$a + $b, $a.filter(n, n > $i), $a.map(n, n * 2), $a.map(n, n > 0, 6 / n)]
        [$a == $b, $i in $a, $k in $w, $k in $m, $m == $n, has($m.a)]
        $a[$i]
        $m[$k]
        $m.a
        [$a.isSorted(), $w.isSorted(), $x.isSorted()]
        [$w.join(), $w.join($k)]
        $b.sum()
        string($x.sum())
        [$b.min(), $b.max()]
        [$w.min(), $w.max()]
        [$a.indexOf($i), $a.lastIndexOf($i), $w.indexOf($k)]
        [sets.contains($a, $b), sets.equivalent($a, $b), sets.intersects($a, $b)]
        $a.all(n, $a.exists_one(other, n == other))
        [$m.?a.orValue(9), $m[?$k].or($n[?$k]).orValue(9), $a[?$i].orValue(9)]
        $m.?a.value()
        [$m.?a.optMap(n, n + 1).orValue(0), $m.?a.optFlatMap(n, $a[?n]).orValue(0)]
        [?$m.?a, ?$a[?0], ?optional.ofNonZeroValue($i)]
        {?'a': $m.?a, $k: $i}
        [$m.all(k, k != $k), optional.ofNonZeroValue($k).hasValue()]
        """,
    ),
    "pairs": Topic(
        {"a": list_of(SMALL), "m": map_of(SMALL), "k": WORD, "i": SMALL},
        """
        [$a.all(i, n, i <= n), $a.exists(i, n, i == n), $a.existsOne(i, n, n > i)]
        [$m.all(k, n, n > 0), $m.exists(k, k == $k), $m.exists_one(k, n, n == $i)]
        [$a.transformList(i, n, i + n), $a.transformList(i, n, n > 0, i)]
        [$m.transformMap(k, n, n + 1), $m.transformMap(k, n, k != $k, n)]
        $a.transformMap(i, n, n)
        $a.transformMapEntry(i, n, {n: i})
        [$m.?a == $m.?b, $m.?a == optional.none()]
        [$a.first().orValue(9), $a.last().orValue(9)]
        [optional.unwrap([$a[?0], $a[?2]]), [$a[?1]].unwrapOpt()]
        """,
        since=33,
    ),
    "times": Topic(
        {"s": TIME, "t": TIME, "z": ZONE, "d": SPAN, "e": SPAN, "i": INTEGER},
        """
        timestamp($s)
        timestamp($i)
        [int(timestamp($s)), timestamp($s).getFullYear(), timestamp($s).getHours()]
        [timestamp($s) < timestamp($t), timestamp($s) == timestamp($t)]
        timestamp($s) - timestamp($t)
        [timestamp($s) + duration($d), timestamp($s) - duration($d)]
        [timestamp($s)].map(t, [t.getFullYear($z), t.getMonth($z), t.getDayOfYear($z)])
        [timestamp($s)].map(t, [t.getDayOfMonth($z), t.getDayOfWeek($z), t.getDate($z)])
        [timestamp($s)].map(t, [t.getHours($z), t.getMinutes($z), t.getSeconds($z)])
        [timestamp($s).getMilliseconds($z), duration($d).getMilliseconds()]
        [duration($d) + duration($e), duration($d) - duration($e)]
        [duration($d)].map(d, [d.getHours(), d.getMinutes(), d.getSeconds(), int(d)])
        [duration($d), duration($e)].max()
        [duration($d), duration($e)].sum()
        """,
    ),
    "network": Topic(
        {"a": ADDRESS, "b": ADDRESS, "p": PREFIX, "q": PREFIX, "u": LINK, "v": LINK},
        """
        [isIP($a), isCIDR($p), isURL($u)]
        [string(ip($a)), string(ip($a).family()), string(ip.isCanonical($a))]
        [ip($a)].map(a, [a.isUnspecified(), a.isLoopback(), a.isGlobalUnicast()])
        [ip($b)].map(a, [a.isLinkLocalMulticast(), a.isLinkLocalUnicast(), a == ip($a)])
        [cidr($p)].map(c, [string(c), string(c.ip()), string(c.masked()), string(c.prefixLength())])
        cidr($p).containsIP($a)
        cidr($p).containsIP(ip($a))
        [cidr($p).containsCIDR($q), cidr($p).containsCIDR(cidr($q)), cidr($p) == cidr($q)]
        [url($u)].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort()])
        url($v).getEscapedPath()
        url($v).getQuery()
        url($u) == url($v)
        """,
    ),
    "quantities": Topic(
        {"p": AMOUNT, "q": AMOUNT, "i": INTEGER},
        """
        [isQuantity($p), isQuantity($q)]
        [quantity($p)].map(q, [dyn(sign(q)), dyn(string(q.asApproximateFloat()))])
        quantity($p).asInteger()
        [quantity($p).isLessThan(quantity($q)), quantity($p).isGreaterThan(quantity($q))]
        [quantity($p).compareTo(quantity($q)), quantity($p) == quantity($q) ? 1 : 0]
        [quantity($p).isInteger(), quantity($p).add(quantity($q)).isInteger()]
        string(quantity($p).add(quantity($q)).asApproximateFloat())
        string(quantity($p).sub(quantity($q)).asApproximateFloat())
        quantity($p).add($i).asInteger()
        quantity($p).sub($i).asInteger()
        """,
    ),
    "versions": Topic(
        {"s": VERSION, "t": VERSION, "b": BOOLEAN},
        """
        [isSemver($s), isSemver($s, $b)]
        [semver($s)].map(v, [v.major(), v.minor(), v.patch()])
        [semver($t, $b)].map(v, [v.major(), v.minor(), v.patch()])
        semver($s, true).compareTo(semver($t, true))
        [semver($s).isLessThan(semver($t)), semver($s).isGreaterThan(semver($t))]
        semver($s) == semver($t)
        """,
        since=34,
    ),
    "formats": Topic(
        {"s": NAME},
        """
        format.named($s).hasValue()
        format.named('dns1123Label').value().validate($s).orValue([])
        format.dns1123Subdomain().validate($s).orValue([])
        format.dns1035Label().validate($s).orValue([])
        format.dns1123LabelPrefix().validate($s).orValue([])
        format.dns1123SubdomainPrefix().validate($s).orValue([])
        format.dns1035LabelPrefix().validate($s).orValue([])
        format.qualifiedName().validate($s).orValue([])
        format.labelValue().validate($s).orValue([])
        format.uri().validate($s).orValue([])
        format.uuid().validate($s).orValue([])
        format.byte().validate($s).orValue([])
        format.date().validate($s).orValue([])
        format.datetime().validate($s).orValue([])
        """,
    ),
}
