import shutil

import pytest

from judge.base.errors import InputError, PackageError
from testgen import build_package, verify_package
from testgen.verify.summary import summarise
from tests.support import write_tree
from tests.testgen.sum_package import FILES, PLAN, contents, with_plan, write_package

RIGHT = FILES["submissions/accepted/fast.py"]
SHORT_ONLY = "print(sum(map(int, input().split()[:3])))"
RULES = "submissions/submissions.yaml"


def burning(seconds):
    """Right, but it takes this much CPU time on the one long test."""
    return (
        "import time\nnumbers = input().split()\n"
        f"while len(numbers) == 9 and time.process_time() < {seconds}: pass\nprint(sum(map(int, numbers)))"
    )


def limited(limits):
    return {"problem.yaml": FILES["problem.yaml"].replace("time_limit: 2", limits)}


@pytest.fixture(scope="module")
def built(tmp_path_factory, sandbox):
    return build_package(write_package(tmp_path_factory.mktemp("built") / "sum"), sandbox).folder


@pytest.fixture
def verify(built, tmp_path, sandbox):
    def verify(changes, **options):
        package = shutil.copytree(built, tmp_path / "sum", dirs_exist_ok=True)
        for name, content in changes.items():
            write_tree(package, {name: content or ""})
            if content is None:
                (package / name).unlink()
        before = contents(package)
        verification = verify_package(package, sandbox, jobs=2, **options)
        assert contents(package) == before
        return verification

    return verify


def test_a_sound_package_has_no_findings(verify):
    verification = verify(
        {
            "submissions/wrong_answer/short.py": SHORT_ONLY,
            RULES: "wrong_answer/short.py: {score: 50, secret/a: {permitted: [AC]}}",
            "data/invalid_input/x.in": "x\n",
            **{f"data/invalid_output/x.{end}": f"{n}\n" for end, n in [("in", 1), ("ans", 1), ("out", 2)]},
            **{f"data/valid_output/x.{end}": "1\n" for end in ("in", "ans", "out")},
        }
    )
    assert (verification.findings, verification.exit_status) == ((), 0)
    lines = summarise(verification).splitlines()
    assert lines[0].startswith("submission             s 12   score")
    assert lines[2].startswith("wrong_answer/short.py  . .W      50")
    assert "secret: 1=a 2=b" in lines


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"statement/problem.en.md": None}, "there is no statement"),
        ({"statement/problem.vi.md": "Cộng."}, "the statements are in en, vi"),
        ({"problem.yaml": FILES["problem.yaml"] + "license: cc0\n"}, "needs a `rights_owner`"),
        ({"input_validators/check.py": None}, "there is no input validator"),
        ({"data/secret/a.yaml": "input_validator_args: {chekc: ['1']}"}, "`chekc`, which is no input"),
        ({"submissions/accepted/fast.py": None, "generators/plan.yaml": None}, "no accepted submission"),
        ({"data/secret/c.in": "-1\n", "data/secret/c.ans": "-1\n"}, "data/secret/c.in: is invalid"),
        ({"data/invalid_input/x.in": "1\n"}, "x.in: passes every input validator"),
        ({f"data/invalid_output/x.{end}": "1\n" for end in ("in", "ans", "out")}, "the checker accepts it"),
        ({"data/sample/1.out": "4\n"}, "1.out: should be accepted"),
        ({f"data/secret/{name}": "1\n" for name in ("c.in", "c.ans", "d.in", "d.ans")}, "input as secret/c"),
        (
            {"data/secret/a.in": "1\n", "data/secret/a.ans": "1\n"},
            "no longer matches data/secret/a.ans, data",
        ),
        (with_plan("  secret/c: gen.py n=1"), "no longer matches data/secret/c.ans"),
        (with_plan("seed: 5"), "no longer matches data/secret/a.ans"),
        ({"generators/plan.yaml": PLAN.replace("  secret/b", "#")}, "no longer lists data/secret/b.ans"),
        ({"generators/gen.py": "exit(1)"}, "does not build: secret/"),
        ({"submissions/accepted/short.py": SHORT_ONLY}, "WA on secret/b, where only AC is permitted"),
        ({"submissions/accepted/broken.py": "def"}, "broken.py: does not compile"),
        ({"submissions/wrong_answer/right.py": RIGHT}, "It passes every test"),
        ({"submissions/rejected/s.py": SHORT_ONLY, RULES: "rejected: {score: 40}"}, "scores 50, not 40"),
        (
            {"submissions/rejected/s.py": SHORT_ONLY, RULES: "rejected: {secret/a: {required: [WA]}}"},
            "secret/a",
        ),
        ({RULES: "accepted/fats.py: {score: 100}"}, "`accepted/fats.py` matches no submission"),
        ({RULES: "fast.py: {score: 100}"}, "write it with its folder, as `accepted/fast.py`"),
    ],
)
def test_failures(verify, changes, message):
    verification = verify(changes)
    assert message in summarise(verification)
    assert verification.exit_status == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data/secret/c.in": "1 2\n", "data/secret/c.ans": "3\n"}, "same input as sample/1"),
        (
            {"submissions/accepted/a.xyz": "?"},
            "not run: cannot tell its language from the extension "
            "(known: .c .cpp .py .java .kt .cs .rs .go .js .pas)\n",
        ),
        ({"submissions/other/a.py": RIGHT}, "nothing is expected of it"),
    ],
)
def test_warnings(verify, changes, message):
    verification = verify(changes)
    assert message in summarise(verification)
    assert verification.exit_status == 0


def test_a_crashing_checker_is_a_judge_error(verify):
    assert verify({"output_validator/check.py": "1 / 0"}).exit_status == 3


@pytest.mark.slow
def test_thin_margins_are_warnings(verify):
    slow = {
        "submissions/accepted/slow.py": burning(0.3),
        "submissions/time_limit_exceeded/a.py": burning(0.75),
    }
    verification = verify(
        slow | limited("time_limit: 0.5, time_resolution: 0.5, time_multipliers: {time_limit_to_tle: 3}")
    )
    assert [(finding.severity, finding.subject) for finding in verification.findings] == [
        ("warning", name) for name in slow
    ]
    assert verification.timing.too_slow[0].seconds >= 0.75  # measured beyond the limit
    assert "infers: none, as 1 s would" in summarise(verification)


@pytest.mark.slow
def test_time_scale_moves_the_limit_and_not_the_inferred_one(verify):
    slow = {"submissions/accepted/slow.py": burning(0.22), **limited("time_limit: 0.1, time_resolution: 0.1")}
    assert verify(slow).exit_status == 1
    scaled = verify(slow, time_scale=8)
    assert (scaled.findings, scaled.timing.inferred) == ((), 0.1)


@pytest.mark.slow
def test_a_tle_on_a_busy_machine_is_said_not_to_be_final(verify, monkeypatch, capsys):
    monkeypatch.setattr("judge.grading.timing.trouble_during", lambda run: "busy")
    slow = {"submissions/accepted/slow.py": burning(0.22), **limited("time_limit: 0.1, time_resolution: 0.1")}
    assert verify(slow).exit_status == 1
    assert "submissions/accepted/slow.py: a TLE is not final" in capsys.readouterr().err


@pytest.mark.slow
def test_a_private_set_is_held_to_its_own_seed(built, tmp_path, sandbox):
    build_package(built, sandbox, seed="private", out=tmp_path / "private")
    assert verify_package(tmp_path / "private", sandbox).findings == ()


@pytest.mark.slow
def test_a_generator_that_ignores_its_seed_is_found(tmp_path, sandbox):
    unseeded = {"generators/gen.py": "import random\nprint(random.getrandbits(60))"}
    package = build_package(write_package(tmp_path / "sum", unseeded), sandbox).folder
    assert "randomness without the seed" in summarise(verify_package(package, sandbox))


def test_what_cannot_be_verified_is_refused(tmp_path, sandbox):
    with pytest.raises(PackageError, match="testgen build"):
        verify_package(write_package(tmp_path / "unbuilt"), sandbox)
    with pytest.raises(InputError, match=r"ICPC format.*`testgen import`"):
        verify_package(write_tree(tmp_path / "plain", {"1.in": "1\n", "1.ans": "1\n"}), sandbox)


def test_a_checker_that_only_the_samples_have_is_reported(verify):
    changes = {
        "data/sample/test_group.yaml": "output_validator_args: [exact]\n",
        "submissions/accepted/loose.py": "print(' ', sum(map(int, input().split())))\n",
    }
    warnings = {each.subject: each.text for each in verify(changes).findings if each.severity == "warning"}
    assert list(warnings) == ["data/sample", "submissions/accepted/loose.py"]
    assert "scores 100, but 0 under the samples' checker" in warnings["submissions/accepted/loose.py"]
