"""Reports pytest's results, and forks it at checkpoints. PYTEST_DONT_REWRITE"""

import os
import sys

import pytest

from . import agent, checkpoints, effects, probes

if agent.settings.get("record"):
    invocation = {"execPath": sys.executable, "execArgv": [], "args": sys.orig_argv[1:], "cwd": os.getcwd()}
    agent.emit("invocation", invocation={**invocation, "env": agent.initial_environment})
    os._exit(0)

agent.emit("runner-start", isHosted=False)
# Python code can load a native library whose reads and connections no hook sees.
agent.emit("native-addon")
if agent.mutated_files:
    probes.install_loader()
    sys.addaudithook(effects.observe_event)

finished_count = 0
test_errors = []
skipped_tests = set()


def report_failure(event_type, text, **fields):
    agent.emit(event_type, error={"name": "", "text": str(text)[-20000:]}, **fields)
    checkpoints.exit_child(1)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    options = early_config.known_args_namespace
    if agent.settings.get("isDirect") and getattr(options, "cov_source", None):
        options.cov_source = []
        args.append("--no-cov")
    checkpoints.reach_checkpoint()
    outcome = yield
    if outcome.excinfo:
        report_failure("failure", outcome.excinfo[1])


def pytest_configure(config):
    if agent.settings.get("isDirect") and getattr(config.option, "numprocesses", None):
        agent.emit("unsupported", reason="pytest-xdist runs the tests in other processes")
        os._exit(1)


def pytest_collectreport(report):
    if report.failed:
        report_failure("failure", report.longrepr)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    global finished_count
    checkpoints.reach_checkpoint()
    probes.start_test(item.nodeid)
    test_errors.clear()
    yield
    index = finished_count
    finished_count += 1
    if test_errors:
        report_failure("test", test_errors[0], name=item.nodeid, index=index)
    elif item.nodeid not in skipped_tests:
        agent.emit("test", name=item.nodeid, index=index)
    if checkpoints.command and checkpoints.command.get("lastTestIndex") == index:
        checkpoints.exit_child(0)


def pytest_runtest_logreport(report):
    if report.failed:
        test_errors.append(report.longrepr)
    elif report.skipped and report.when == "setup":
        skipped_tests.add(report.nodeid)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main():
    outcome = yield
    exit_code = 1 if outcome.excinfo else int(outcome.get_result() or 0)
    probes.record_external_reads()
    agent.emit("runner-exit", exitCode=exit_code)
    checkpoints.exit_child(exit_code)
