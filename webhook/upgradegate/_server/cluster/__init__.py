"""The webhook's calls to the API: lookups, claims, permissions and Events."""

from upgradegate._server.cluster.authorizer import AccessReviews
from upgradegate._server.cluster.events import EventRecorder
from upgradegate._server.cluster.holds import annotated, end_hold, has_annotation, remove_annotation
from upgradegate._server.cluster.leases import LeaseClaims
from upgradegate._server.cluster.lookup import LiveLookup
