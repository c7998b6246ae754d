"""What kube-apiserver checks when a CRD is created.

We refuse a rule whose type has more than 1,000 parts. We also report three faults over which a
server drops the connection: `selectableFields` beside an unsupported keyword, a computed `format`
string on 1.31, and a rule below an untyped value on 1.30. The other known differences are in
wording:

- Only the first CEL syntax error is reported, and its expected tokens can differ.
- A rule that does not compile under a `default` is reported at the rule.
- A refused macro is reported once, with no follow-on errors. Before 1.32, a server repeats a
  refused `optMap`.
- An unknown `.name` is reported without its dot.
- Go structs are not dumped, and pointers print as values.
- Rules that tie among the four costliest can come in another order.
- Before 1.32, `fieldSelector` and `labelSelector` have "no overload", where a server calls them
  undeclared.
"""

from upgradegate._schema.install.usability import require_usable, require_usable_schema
