"""Finding a kind's schema in the first location that has one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from upgradegate._kube.files import cache_with_errors
from upgradegate._kube.files.downloads import Unreachable
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.catalogue.locations import Location

if TYPE_CHECKING:
    from upgradegate._schema.catalogue.json_schema import JsonSchema


class Catalogues:
    def __init__(self, locations: Sequence[Location], release: KubeVersion) -> None:
        self._locations = locations
        self._release = release
        self._find = cache_with_errors(self._in_first_location)
        # Each further try could take a whole timeout.
        self._unreachable: dict[Location, Unreachable] = {}

    def find(self, api_version: str, kind: str) -> "JsonSchema | None":
        """A kind's schema, if any. Raises InputError if a location cannot say, or it is broken."""
        return self._find(api_version, kind)

    def _in_first_location(self, api_version: str, kind: str) -> "JsonSchema | None":
        schemas = (self._in_location(each, api_version, kind) for each in self._locations)
        return next(filter(None, schemas), None)

    def _in_location(self, location: Location, api_version: str, kind: str) -> "JsonSchema | None":
        from upgradegate._schema.catalogue.json_schema import JsonSchema

        if location in self._unreachable:
            raise self._unreachable[location]
        for name in location.names(api_version, kind, self._release):
            try:
                source = location.read(name)
            except Unreachable as error:
                self._unreachable[location] = error
                raise
            schema = source and JsonSchema(location, name, source, self._release)
            if schema and schema.may_describe(api_version):
                return schema
        return None
