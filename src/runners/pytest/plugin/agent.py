"""The settings of the run, and the writer of its trace events. See hooks/protocol.ts."""

import json
import os

initial_environment = dict(os.environ)
with open(os.environ.pop("MUTANT_HOOKS"), encoding="utf-8") as settings_file:
    settings = json.load(settings_file)
# A pytest that a test starts is a fixture, and its results are not the suite's.
os.environ["PYTEST_PLUGINS"] = os.environ["PYTEST_PLUGINS"].partition(",")[2]

# By absolute path, the name of each mutated file.
mutated_files = {
    os.path.realpath(os.path.join(settings["root"], name)): name
    for name in (settings.get("baseline") or settings.get("session") or {}).get("mutatedFiles", [])
}

# Captured before a test can replace them.
encode_json, write_bytes = json.JSONEncoder().encode, os.write
event_descriptor = os.open(settings["eventFile"], os.O_WRONLY | os.O_APPEND)


def emit(event_type, **fields):
    fields = {name: value for name, value in fields.items() if value is not None}
    write_bytes(event_descriptor, (encode_json({"type": event_type, "unit": "*", **fields}) + "\n").encode())
