"""The code of each finding, in words."""

import re

_MEANINGS = {
    "AmbiguousCRD": "Two different CRDs serve the object's version.",
    "AmbiguousOld": "Paths do not tell which old object, if any, this one replaces.",
    "ApplyRefused": "Server-side apply refuses an object that it accepted.",
    "BadCase": "A test case is written wrongly.",
    "BadRequest": "The server cannot decode the object.",
    "BuildFailed": "Kustomize, Flux or Helm cannot build these files.",
    "DataDropped": "The new CRD drops data that the old one kept.",
    "DeadEnumValue": "A value of an enum can never pass.",
    "DefaultChanged": "A field's default is added, changed or removed.",
    "DemandedField": "A rule seems to demand a field, but refuses with an error, not its message.",
    "Denied": "The webhook would deny this write.",
    "DroppedNull": "A create drops this null, but server-side apply refuses it.",
    "EndpointChanged": "A name, a scale path or the conversion of a CRD has changed.",
    "EscapableByParent": "A transition rule can be escaped by removing a parent of its field.",
    "EscapableBySpec": "A transition rule can be escaped by removing all of spec.",
    "EscapableRule": "A transition rule can be escaped by removing a field and setting it again.",
    "FieldValueDuplicate": "A value that must be unique is repeated.",
    "FieldValueForbidden": "A field may not be set here.",
    "FieldValueInvalid": "A value breaks a constraint or a validation rule.",
    "FieldValueNotSupported": "A value is not one of the allowed ones.",
    "FieldValueRequired": "A required field is missing.",
    "FieldValueTooLong": "A value is longer than its limit.",
    "FieldValueTooMany": "A list or a map has more items than its limit.",
    "FieldValueTypeInvalid": "A value has the wrong type or format.",
    "IdleKeyword": "A keyword checks nothing, and is best removed.",
    "IgnoredKeyword": "A keyword limits nothing where it stands.",
    "LaxPattern": "A pattern is loose, but to tighten it may refuse values in use.",
    "LaxStatus": "A constraint in a status does not do what was meant.",
    "LeftToPatch": "A field is wrong or missing as written, but a Kustomize patch writes it.",
    "LeftToUnknown": "Whether the webhook denies this write depends on an unknown value.",
    "LeftToValues": "A chart gives a wrong field with the values that are at hand.",
    "LoosePattern": "A slip in a pattern lets in values that it was meant to refuse.",
    "MayBeRefused": "Whether this write is refused depends on the cluster.",
    "MaybeStored": "A version is removed that a cluster may once have stored objects in.",
    "MergeChanged": "Server-side apply merges a list or a map in another way.",
    "NeedsSpec": "The new CRD harms only objects that have no spec.",
    "NewValue": "A field may now hold a value that old clients have not met.",
    "NoCRD": "A file that was named holds no CRD.",
    "NoMatch": "Nothing serves this apiVersion and kind.",
    "NotRefused": "A test case expects an error, but its write was accepted.",
    "NotServed": "A CRD, version, subresource or selectable field is no longer served.",
    "NotUpdated": "The result of a test case could not be written into its suite.",
    "NoValidValue": "A field's keywords leave no room for any value.",
    "NowRefused": "The new CRD refuses a write that the old one accepts.",
    "OtherError": "A test case's write was refused in other words than it expects.",
    "OtherObject": "A test case's write stored another object than it expects.",
    "Refused": "A test case's write was refused.",
    "RepeatedKey": "A key is written twice, and only the last counts.",
    "RuleInTemplate": "A rule is unguarded or escapable in a template of another kind.",
    "SetOfNonScalars": "Server-side apply and rules do not support a set of objects or lists.",
    "StaleEntry": "An accepted finding no longer occurs.",
    "Stuck": "Under the new CRD, a stored object cannot even have its finalizer removed.",
    "SuspectKey": "A key of a suite is unknown, repeated or unused.",
    "TooLargeToApply": "The CRD is too large for client-side apply.",
    "Undecided": "A change could be neither proved safe nor shown to break a write.",
    "UnguardedField": "A rule reads what may be absent, and so refuses valid objects.",
    "UnknownField": "The schema has no such field.",
    "UnknownFormat": "The server does not know this format, and checks nothing for it.",
    "UnmatchablePattern": "A pattern refuses the values that it was written for.",
    "Unpaired": "An old object has this name in another namespace.",
    "UnreadableInput": "A file cannot be read or used.",
    "UpdateRefused": "The server refuses this change to an installed CRD.",
    "ValueNotInEnum": "A rule compares a field with a value that its enum lacks.",
    "VersionsDiffer": "A new version has another schema, and no webhook converts it.",
    "Warning": "The write is accepted with a warning.",
}


def title(code: str) -> str:
    """`FieldValueRequired` as `Field value required`."""
    first, *rest = re.split("(?<=[a-z])(?=[A-Z])", code)
    return " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])


def meaning(code: str) -> str:
    return _MEANINGS.get(code, f"{title(code)}.")
