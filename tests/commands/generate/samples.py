"""The Backup CRD with one more field."""

from tests.commands.test.samples import backup_crd, save, spec_schema
from tests.support.generated_suites import generate


def with_extra(schema):
    crd = backup_crd()
    spec_schema(crd)["properties"]["extra"] = schema
    return crd


def generated_for(schema, *options):
    return generate(save("crd.yaml", with_extra(schema)), *options)
