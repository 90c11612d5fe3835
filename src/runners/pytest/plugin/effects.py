"""Reports the effects of a forked child that a later child could observe. The session then starts again."""

import os
from os.path import realpath

from . import agent, checkpoints, probes

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
PROCESS_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}
# By event, the indexes of the arguments that it writes to.
WRITE_EVENTS = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.chmod", "os.utime"], (0,)),
    **dict.fromkeys(["os.symlink", "os.link"], (1,)),
    **{"os.rename": (0, 1), "shutil.rmtree": (0,), "sqlite3.connect": (0,)},
}
OBSERVED_EVENTS = {"open", "socket.connect", "socket.bind", *PROCESS_EVENTS, *WRITE_EVENTS}
decode_path = os.fsdecode


def check_write(path):
    if not checkpoints.command or isinstance(path, int) or decode_path(path) in ("", ":memory:", os.devnull):
        return
    path = realpath(os.path.dirname(decode_path(path)) or ".") + "/" + os.path.basename(decode_path(path))
    is_cache = "/__pycache__" in path or "/.pytest_cache" in path or "/pytest-cache-files-" in path
    if not is_cache and not checkpoints.is_private_path(path):
        agent.emit("write", path=path)


def observe_event(event, args):
    if event not in OBSERVED_EVENTS or probes.is_reading or checkpoints.is_pausing:
        return
    if event == "open":
        path, _, flags = args
        if flags & WRITE_FLAGS:
            check_write(path)
        if not isinstance(path, int) and not checkpoints.command and decode_path(path).endswith(".py"):
            if realpath(decode_path(path)) in agent.mutated_files:
                probes.record_exposure(realpath(decode_path(path)))
    elif event in WRITE_EVENTS:
        # With a directory descriptor, the path is relative to a tree whose removal was checked.
        if not (event in ("os.remove", "os.rmdir") and args[1] not in (None, -1)):
            for index in WRITE_EVENTS[event]:
                check_write(args[index])
    else:
        if event in PROCESS_EVENTS and checkpoints.command:
            agent.emit("spawn", isNode=False)
        elif event in PROCESS_EVENTS:
            unobserved = agent.mutated_files.keys() - probes.observed_paths
            for path in unobserved if "baseline" in agent.settings else []:
                probes.record_exposure(path)
        elif isinstance(args[1], tuple):
            report_socket(event, *args[1][:2])


def report_socket(event, host, port):
    is_local = host in ("", "localhost", "::", "::1", "0.0.0.0") or str(host).startswith("127.")
    if port:
        agent.emit(event.partition(".")[2], address=str(port) if is_local else f"{host}:{port}")
