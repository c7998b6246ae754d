"""YAML test suites for gates, and for CRDs in the format of openshift/api's `tests` folders.

Known differences from the runners of openshift/api and HyperShift:

- A case with no expectation only has to be accepted. openshift/api's runner compares the result
  with the input.
- `expected` is compared with the whole object. HyperShift's runner clears the name, and compares
  only `spec` and `status`.
- Paths in `initialCRDPatches` cannot select with `key=value`.
- An unknown key in a case is an error, where those runners ignore it. They do not know named
  objects or lists of parts.
- For a CRD in `zz_generated.crd-manifests`, status writes ratchet on every release. Those suites
  quote 1.32's errors, but need the ratcheting that came with 1.33.
"""
