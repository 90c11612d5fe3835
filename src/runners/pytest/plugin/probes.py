"""Records which test first runs each site, and puts a real edit into modules that are already loaded."""

import ast
import builtins
import gc
import json
import os
import sys
import types
from importlib.machinery import SourceFileLoader
from os.path import realpath

from . import agent

MAX_REPORT_COUNT = 10
SITES_MARKER = b"\n# mutant-sites "

test_name = None
last_checkpoint = None
is_reading = False
# By site, the tests that have reached it.
reaching_tests = {}
# By file name, the code objects of each time that the module was loaded.
loaded_code = {}
site_tables = {}
# By path, the access time of each file on which a read by any program leaves a mark.
access_times = {}
observed_paths = set()


def start_test(name):
    global test_name
    test_name = name


def record_reach(site):
    tests = reaching_tests.setdefault(site, set())
    if len(tests) < MAX_REPORT_COUNT and test_name not in tests:
        tests.add(test_name)
        if "baseline" in agent.settings:
            agent.emit("reach", site=site, infection="unknown", test=test_name, checkpoint=last_checkpoint)


def record_exposure(path):
    """Something other than the loader may read the file, so any edit in it matters from here on."""
    agent.emit("load", file=agent.mutated_files[path], checkpoint=last_checkpoint)
    for site, *_ in site_tables[path]:
        record_reach(site)


def record_external_reads():
    for path, access_time in list(access_times.items()):
        if not os.path.exists(path) or os.stat(path).st_atime_ns != access_time:
            del access_times[path]
            record_exposure(path)


def read_source(path):
    global is_reading
    is_reading = True
    try:
        with open(os.open(path, os.O_RDONLY | getattr(os, "O_NOATIME", 0)), "rb") as file:
            return file.read()
    finally:
        is_reading = False


def get_first_line(statement):
    return min([statement.lineno] + [decorator.lineno for decorator in getattr(statement, "decorator_list", [])])


def list_blocks(node):
    for field in ("body", "orelse", "finalbody"):
        if getattr(node, field, None):
            yield getattr(node, field)
    for clause in getattr(node, "handlers", []) + getattr(node, "cases", []):
        yield clause.body


def find_probe_position(module, lines, first_line, last_line, is_local):
    """Returns the block and the index of the statement before which the edit cannot matter."""
    block = scope = module.body
    while True:
        index = next((i for i, statement in enumerate(block) if statement.end_lineno >= first_line), len(block) - 1)
        statement = block[index]
        inner = next(
            (
                inner
                for inner in list_blocks(statement)
                if get_first_line(inner[0]) <= first_line
                and last_line <= inner[-1].end_lineno
                and not lines[inner[0].lineno - 1][: inner[0].col_offset].strip()
            ),
            None,
        )
        if inner is None:
            return (block, index) if is_local else (scope, 0)
        if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)) and scope is module.body:
            # A docstring takes effect when the function is defined.
            if ast.get_docstring(statement) is not None and first_line <= inner[0].end_lineno:
                return block, index
            scope = inner
        block = inner


def insert_probes(module, source, table):
    lines = source.split(b"\n")
    positions = [(site, *find_probe_position(module, lines, *site_lines)) for site, *site_lines in table]
    for site, block, index in sorted(positions, key=lambda position: -position[2]):
        # A docstring and a __future__ import must come first.
        while index < len(block) and (
            getattr(block[index], "module", None) == "__future__"
            or (index == 0 and isinstance(getattr(block[0], "value", None), ast.Constant) and isinstance(block[0], ast.Expr))
        ):
            index += 1
        probe = ast.parse(f"__mutant__({site})").body[0]
        for node in ast.walk(probe):
            ast.copy_location(node, block[min(index, len(block) - 1)])
        block.insert(index, probe)


def install_loader():
    builtins.__mutant__ = record_reach
    get_original_code = SourceFileLoader.get_code
    loaded_paths = {realpath(getattr(module, "__file__", None) or "") for module in list(sys.modules.values())}
    for path in agent.mutated_files:
        _, marker, table = read_source(path).rpartition(SITES_MARKER)
        site_tables[path] = json.loads(table) if marker else []
        if agent.mutated_files[path] in agent.settings.get("baseline", {}).get("accessTimedFiles", []):
            access_times[path] = os.stat(path).st_atime_ns
            observed_paths.add(path)
        if path in loaded_paths:
            loaded_code[agent.mutated_files[path]] = []
            record_exposure(path)

    def get_code(loader, name):
        path = realpath(loader.path)
        if path not in agent.mutated_files:
            return get_original_code(loader, name)
        # Bytecode on disk is keyed on the second and the size, which two mutants can share.
        source = read_source(path)
        module = ast.parse(source, loader.path)
        if SITES_MARKER in source and module.body:
            insert_probes(module, source, site_tables[path])
        code = compile(module, loader.path, "exec", dont_inherit=True)
        loaded_code.setdefault(agent.mutated_files[path], []).append(code)
        agent.emit("load", file=agent.mutated_files[path], checkpoint=last_checkpoint)
        return code

    SourceFileLoader.get_code = get_code


def pair_code(old, new, pairs):
    """Maps the id of `old`, and of the code nested in it, to its counterpart in `new`, or to None."""
    pairs[id(old)] = new
    old_children, new_children = (
        [item for item in code.co_consts if isinstance(item, types.CodeType)] if code else [] for code in (old, new)
    )
    for name in {child.co_name for child in old_children}:
        olds, news = ([child for child in children if child.co_name == name] for children in (old_children, new_children))
        for index, child in enumerate(olds):
            pair_code(child, news[index] if len(olds) == len(news) else None, pairs)


def find_live_objects(name):
    """Returns the functions and the unfinished generators that run the code of the file `name`."""
    pairs = {}
    for code in loaded_code[name]:
        pair_code(code, None, pairs)
    attributes = {types.FunctionType: "__code__", types.GeneratorType: "gi_code"}
    attributes.update({types.CoroutineType: "cr_code", types.AsyncGeneratorType: "ag_code"})
    return [
        item
        for item in gc.get_objects()
        if type(item) in attributes
        and id(getattr(item, attributes[type(item)])) in pairs
        and getattr(item, "gi_frame", True) is not None
    ]


def replace_code(name, live_objects):
    """Gives `live_objects` the code that is now on disk. Raises an error if one cannot take it."""
    pairs = {}
    for code in loaded_code[name]:
        pair_code(code, compile(read_source(code.co_filename), code.co_filename, "exec", dont_inherit=True), pairs)
    for function in live_objects:
        code = pairs[id(function.__code__)]
        if code.co_freevars != function.__code__.co_freevars:
            raise ValueError(f"{code.co_name} closes over other variables")
        function.__code__ = code
