"""Pauses before the conftest files load and before each test, and forks as the CheckpointSession asks."""

import glob
import json
import os
import random
import shutil
import socket
import stat
import tempfile
import threading

from . import agent, probes

# Set in a forked child.
command = None
is_pausing = False
next_index = 0
pause_index = 0
channel = None
initial_descriptors = None
parent_paths = set()
temporary_root = os.path.realpath(tempfile.gettempdir())
exit_immediately = os._exit


def exit_child(exit_code, abort_reason=None):
    if command:
        agent.emit("child-exit", exitCode=exit_code, abortReason=abort_reason)
        exit_immediately(0)


def list_temporary_paths():
    """Returns the entries of TMPDIR, down to the directories that pytest makes for single tests."""
    patterns = ["*", ".*", "pytest-of-*/*", "pytest-of-*/pytest-[0-9]*/*"]
    return {path for pattern in patterns for path in glob.glob(f"{glob.escape(temporary_root)}/{pattern}")}


def is_private_path(path):
    """Whether `path` is temporary, and not among what the parent's tests have made."""
    if not (path + "/").startswith(temporary_root + "/"):
        return False
    parts = path[len(temporary_root) + 1 :].split("/")
    depth = 3 if parts[0].startswith("pytest-of-") else 1
    entry = "/".join([temporary_root, *parts[:depth]])
    return len(parts) < depth or entry not in parent_paths or (len(parts) == depth == 3 and os.path.islink(entry))


def list_shared_descriptors():
    """A child would share the position of an open file, and the peer of a socket. pytest's captures have no name."""
    targets = set()
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        try:
            status = os.fstat(descriptor)
        except OSError:
            continue
        if not stat.S_ISCHR(status.st_mode) and (status.st_nlink > 0 or not stat.S_ISREG(status.st_mode)):
            targets.add((status.st_dev, status.st_ino))
    return targets


def has_child_process():
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (ChildProcessError, AttributeError):
        return False
    return True


def request_command(**message):
    channel.write(json.dumps(message) + "\n")
    channel.flush()
    line = channel.readline()
    return json.loads(line) if line else exit_immediately(1)


def find_obstacle(request):
    if request.get("site") in probes.reaching_tests:
        return "the site ran earlier than in the baseline"
    if "site" not in request and any(name in probes.loaded_code for name in request["editedFiles"]):
        return "the mutated file is already loaded"
    return None


def start_child(request, live_objects):
    global command
    os.setpgid(0, 0)
    command = request
    agent.event_descriptor = os.open(request["eventFile"], os.O_WRONLY | os.O_APPEND)
    try:
        for name, objects in live_objects.items():
            if name in request["editedFiles"]:
                probes.replace_code(name, objects)
    except Exception as error:
        exit_child(1, f"the edit cannot be put into the loaded module ({error})")


def serve_forks(index, is_safe):
    """Returns in each child, and in the parent when the session resumes it."""
    global pause_index, parent_paths
    request = request_command(type="paused", checkpoint=index)
    parent_paths = list_temporary_paths()
    live_objects = {}
    while request["type"] == "fork":
        reason = find_obstacle(request) if is_safe else "a thread or a process is running, or a file or socket is open"
        if reason:
            request = request_command(type="refused", reason=reason)
            continue
        for name in set(request["editedFiles"]).intersection(probes.loaded_code).difference(live_objects):
            live_objects[name] = probes.find_live_objects(name)
        # Python seeds the generator again in a child, but an earlier test may have seeded it.
        random_state = random.getstate()
        pid = os.fork()
        if pid == 0:
            random.setstate(random_state)
            return start_child(request, live_objects)
        channel.write(json.dumps({"type": "forked", "pid": pid}) + "\n")
        channel.flush()
        os.waitpid(pid, 0)
        for path in sorted(list_temporary_paths() - parent_paths, reverse=True):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path, ignore_errors=True)
            elif os.path.lexists(path):
                os.remove(path)
        request = request_command(type="child-exited")
    pause_index = request.get("checkpoint", float("inf"))


def reach_checkpoint():
    global next_index, channel, initial_descriptors, is_pausing
    session = agent.settings.get("session")
    if command or not agent.mutated_files:
        return
    probes.record_external_reads()
    index = next_index
    next_index += 1
    if index == 0 and session:
        connection = socket.socket(socket.AF_UNIX)
        is_pausing = True
        connection.connect(session["socket"])
        channel = connection.makefile("rw", encoding="utf-8")
    elif index == 0:
        agent.emit("initial-checkpoint", toleratesEffects=True)
    if session and index < pause_index:
        return
    is_pausing = True
    try:
        descriptors = list_shared_descriptors() if os.path.isdir("/proc/self/fd") else set()
        initial_descriptors = descriptors if index == 0 else initial_descriptors
        is_safe = threading.active_count() == 1 and descriptors <= initial_descriptors and not has_child_process()
        if is_safe:
            probes.last_checkpoint = index
        if session:
            serve_forks(index, is_safe)
    finally:
        is_pausing = False
