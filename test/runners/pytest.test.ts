import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { runPlan, snapshotFiles } from '../support/run.js';

const hasPytest = spawnSync('python3', ['-m', 'pytest', '--version']).status === 0;

const source = `"""Prices."""
from __future__ import annotations

RATE = 20
_cache = {}


def scale(factor):
    def apply(value):
        return value * factor

    return apply


triple = scale(3)


def fee(total, floor=5):
    if total < 0:
        raise ValueError("negative")
    return 0 if total > 100 else floor


def remember(key):
    return _cache.setdefault(key, len(_cache) + 1)


def save(path):
    path.write_text("saved")


def banner():
    return "shop"
`;

const tests = `import pathlib, subprocess, sys
import shop
from shop import fee, triple

def test_rate():
    assert shop.RATE == 20

def test_fills_cache():
    shop.remember("a")

def test_fee():
    assert (fee(1), fee(200), triple(2)) == (5, 0, 6)

def test_reads_cache():
    assert shop._cache == {"a": 1}

def test_save(tmp_path):
    shop.save(tmp_path / "a")
    shop.save(pathlib.Path("output.txt"))
    assert pathlib.Path("output.txt").read_text() == "saved"

def test_child_process():
    assert subprocess.check_output([sys.executable, "-c", "import shop; print(shop.banner())"]) == b"shop\\n"
`;

const cases = [
  ['import time', 'RATE = 20', 'RATE = 21', 'caught'],
  ['default', 'floor=5', 'floor=6', 'caught'],
  ['closure made at import', 'value * factor', 'value + factor', 'caught'],
  ['bound', 'total > 100', 'total >= 100', 'survived'],
  ['unreached', '"negative"', '"other"', 'survived'],
  ['state for a later test', 'len(_cache) + 1', 'len(_cache) + 2', 'caught'],
  ['leaves a file', '"saved")', '"saved" * 1)', 'survived'],
  ['needs no leftover file', 'path.write_text("saved")', 'pass', 'caught'],
  ['child process', 'return "shop"', 'return "store"', 'caught'],
  ['syntax error', 'if total < 0:', 'if total < :', 'invalid'],
];

test.skipIf(!hasPytest)(
  'pytest is found, forked, and gives the verdicts of the real edits (needs pytest)',
  async () => {
    const repo = createRepository({ 'pytest.ini': '[pytest]\n', 'shop.py': source, 'test_shop.py': tests });
    const before = snapshotFiles(repo);
    const mutants = cases.map(([id, find, replace]) => ({ id, file: 'shop.py', find, replace }));
    const { statuses, byId, results, stderr } = await runPlan(repo, mutants, [], {
      env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
    });
    expect(statuses, stderr).toEqual(Object.fromEntries(cases.map(([id, , , status]) => [id, status])));
    expect(results.suites).toMatchObject([{ command: 'python3 -m pytest', engine: 'pytest' }]);
    expect(byId['closure made at import']).toMatchObject({
      verifiedBy: 'checkpoint',
      caughtBy: ['test_shop.py::test_fee'],
    });
    expect(snapshotFiles(repo)).toEqual(before);
  },
);
