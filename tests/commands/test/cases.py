"""Cases that pass, by name, and cases that fail, by words of their finding."""

from tests.commands.test.samples import SPEC, backup

PAUSED = {"phase": "Paused"}
DONE = {"phase": "Done"}
NO_MINIMUM = [{"op": "remove", "path": f"{SPEC}/properties/copies/minimum"}]

PASSING = {
    "no expectation": {"initial": backup()},
    "empty expectations": {"initial": backup(), "expected": "", "expectedError": None},
    "defaults": {"initial": backup(), "expected": backup(copies=3)},
    "unknown fields are pruned": {"initial": backup(colour="red"), "expected": backup(copies=3)},
    "a create drops status": {"initial": backup(status=PAUSED), "expected": backup(copies=3)},
    "generated metadata is ignored": {
        "initial": backup(metadata={"name": "a", "namespace": "other"}),
        "expected": backup(metadata={"name": "b", "uid": "1", "creationTimestamp": None}, copies=3),
    },
    "the whole message": {
        "initial": backup(metadata={"name": "a"}, copies=0),
        "expectedError": 'Backup.example.com "a" is invalid: spec.copies: Invalid value: 0',
    },
    "objects written in place": {
        "initial": {"apiVersion": "example.com/v1", "kind": "Backup"},
        "expected": {"apiVersion": "example.com/v1", "kind": "Backup"},
    },
    "the initial status stays": {
        "initial": backup(status=DONE),
        "updated": backup(copies=5),
        "expected": backup(copies=5, status=DONE),
    },
    "the update keeps the name": {
        "initial": backup(metadata={"name": "a"}),
        "updated": backup(metadata={"name": "b"}, volume="logs"),
        "expectedError": '"a" is invalid: spec.volume',
    },
    "a create sends a resourceVersion": {
        "initial": backup(metadata={"resourceVersion": "5"}),
        "expectedError": "resourceVersion should not be set on objects to be created",
    },
    "an update sends the uid that the create lost": {
        "initial": backup(metadata={"uid": "1"}),
        "updated": backup(metadata={"uid": "1"}),
        "expectedError": "Precondition failed: UID in precondition: 1, UID in object meta: ",
    },
    "an update starts a deletion": {
        "initial": backup(),
        "updated": backup(metadata={"deletionGracePeriodSeconds": 30}),
        "expectedError": "deletionGracePeriodSeconds: Invalid value: 30: field is immutable",
    },
    "a status error": {
        "initial": backup(),
        "updated": backup(status=PAUSED),
        "expectedStatusError": 'Unsupported value: "Paused"',
    },
    "a patch lets an old value in": {
        "initialCRDPatches": NO_MINIMUM,
        "initial": backup(copies=0),
        "updated": backup(copies=0, status=DONE),
        "expected": backup(copies=0, status=DONE),
    },
    "a patch is gone by the update": {
        "initialCRDPatches": NO_MINIMUM,
        "initial": backup(copies=0),
        "updated": backup(copies=-1),
        "expectedError": "greater than or equal to 1",
    },
}

FAILING = {
    "the create was refused": {"initial": backup(copies=0)},
    "the create was accepted": {"initial": backup(), "expectedError": "spec"},
    "refused in other words": {"initial": backup(copies=0), "expectedError": "Required value"},
    "write | as |-": {"initial": backup(copies=0), "expectedError": "spec.copies\n"},
    "+  copies: 1": {"initial": backup(copies=1), "expected": backup(copies=True)},
    "+  labels:": {
        "initial": backup(metadata={"labels": {"a": "b"}}),
        "expected": backup(copies=3),
    },
    'unknown field "spec.copys"': {"initial": backup(copys=1), "expected": backup(copies=1)},
    'did you mean "expectedError"': {"initial": backup(), "expectedErorr": "x"},
    "it belongs in a case under onUpdate": {"initial": backup(), "expectedStatusError": "x"},
    "expectedError must be a string": {"initial": backup(), "expectedError": {"spec": "Required"}},
    "needs an object in initial": {"expectedError": "x"},
    "needs an object in updated": {"initial": backup(), "updated": "# nothing\n"},
    "initial must be an object": {"initial": "words"},
    "holds 2 documents": {"initial": f"{backup()}---\n{backup()}"},
    "the create of initial, which only sets the case up, was refused": {
        "initial": backup(copies=0),
        "updated": backup(copies=0),
        "expectedError": "greater than or equal to 1",
    },
    "the status write of initial": {
        "initial": backup(status=PAUSED),
        "updated": backup(status=PAUSED),
        "expectedStatusError": "Paused",
    },
    "expectedStatusError would match": {
        "initial": backup(),
        "updated": backup(status=PAUSED),
        "expectedError": "Paused",
    },
    "the update was refused": {
        "initial": backup(),
        "updated": backup(volume="logs", status=DONE),
        "expectedStatusError": "immutable",
    },
    "the status update was accepted": {
        "initial": backup(),
        "updated": backup(status=DONE),
        "expectedStatusError": "Done",
    },
    "no status update was made": {
        "initial": backup(),
        "updated": backup(),
        "expectedStatusError": "Paused",
    },
}
