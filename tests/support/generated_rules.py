"""Expressions that reach every CEL library, and the fields that they work on."""

from typing import NamedTuple

from tests.support.rule_fields import (
    ADDRESS,
    AMOUNT,
    BOOLEAN,
    DOUBLE,
    INT_OR_STRING,
    INTEGER,
    LINK,
    NAME,
    NUMERAL,
    PATTERN,
    PREFIX,
    SENTENCE,
    SMALL,
    SPAN,
    TEMPLATE,
    TIME,
    VERSION,
    WORD,
    ZONE,
    list_of,
    map_of,
)
from tests.support.rule_probes import showing
from upgradegate._kube.cel.features import CelFeature


class Topic(NamedTuple):
    """In `expressions`, one a line, `$name` reads a field. Older releases lack what it `needs`."""

    fields: dict
    expressions: str
    needs: CelFeature | None = None

    @property
    def properties(self):
        return {name: field.schema for name, field in self.fields.items()}

    @property
    def rules(self):
        lines = self.expressions.replace("$", "self.").strip().splitlines()
        return [showing(line.strip(), f"#{index}#") for index, line in enumerate(lines)]

    def generate(self, rng):
        return {name: field.generate(rng) for name, field in self.fields.items()}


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
        needs=CelFeature.CHECK_SKIPS_COMPUTED_FORMATS,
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
        needs=CelFeature.TWO_VARIABLE_MACROS,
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
        {"a": ADDRESS, "b": ADDRESS, "p": PREFIX, "q": PREFIX, "v": INT_OR_STRING},
        """
        [isIP($a), isCIDR($p)]
        isIP($v)
        [string(ip($a)), string(ip($a).family()), string(ip.isCanonical($a))]
        [ip($a)].map(a, [a.isUnspecified(), a.isLoopback(), a.isGlobalUnicast()])
        [ip($b)].map(a, [a.isLinkLocalMulticast(), a.isLinkLocalUnicast()])
        [cidr($p)].map(c, [string(c), string(c.ip()), string(c.masked()), string(c.prefixLength())])
        cidr($p).containsIP($a)
        cidr($p).containsIP(ip($a))
        [cidr($p).containsCIDR($q), cidr($p).containsCIDR(cidr($q))]
        """,
        needs=CelFeature.NETWORK_LIBRARY,
    ),
    "urls": Topic(
        {"u": LINK, "v": LINK},
        """
        isURL($u)
        [url($u)].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort()])
        url($v).getEscapedPath()
        url($v).getQuery()
        """,
    ),
    "quantities": Topic(
        {"p": AMOUNT, "q": AMOUNT, "i": INTEGER},
        """
        [isQuantity($p), isQuantity($q)]
        [quantity($p)].map(q, [dyn(sign(q)), dyn(string(q.asApproximateFloat()))])
        quantity($p).asInteger()
        [quantity($p).isLessThan(quantity($q)), quantity($p).isGreaterThan(quantity($q))]
        quantity($p).compareTo(quantity($q))
        [quantity($p).isInteger(), quantity($p).add(quantity($q)).isInteger()]
        string(quantity($p).add(quantity($q)).asApproximateFloat())
        string(quantity($p).sub(quantity($q)).asApproximateFloat())
        quantity($p).add($i).asInteger()
        quantity($p).sub($i).asInteger()
        """,
    ),
    "equalities": Topic(
        {"a": ADDRESS, "b": ADDRESS, "c": PREFIX, "d": PREFIX}
        | {"p": AMOUNT, "q": AMOUNT, "u": LINK, "v": LINK},
        """
        ip($a) == ip($b)
        cidr($c) == cidr($d)
        quantity($p) == quantity($q)
        url($u) == url($v)
        """,
        needs=CelFeature.COST_OF_LIBRARY_VALUES,
    ),
    "keywords": Topic(
        {"namespace": WORD, "if": SMALL},
        """
        [has($namespace), $namespace == $__namespace__]
        $if
        """,
        needs=CelFeature.KEYWORDS_AS_FIELDS,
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
        needs=CelFeature.SEMVER_LIBRARY,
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
        needs=CelFeature.FORMAT_LIBRARY,
    ),
    "extensions": Topic(
        {"a": list_of(SMALL), "w": list_of(WORD), "i": SMALL, "j": SMALL},
        """
        [$a.sort(), $a.reverse(), $a.distinct(), $a.sortBy(n, -n)]
        [$w.sort(), $w.distinct()]
        $a.slice($i, $j)
        lists.range(3) + lists.range(0)
        [$a, [$i]].flatten()
        [[[$a], [[$i], []]].flatten(2), [[$a]].flatten(0)]
        """,
        needs=CelFeature.LISTS_EXTENSION,
    ),
}
