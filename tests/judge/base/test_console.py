from judge.base.console import print_notices, show_progress


def test_a_notice_is_one_harmless_line_and_comes_once(capsys):
    print_notices(["a\x1b[2J\nb", "c", "c"])
    assert capsys.readouterr().err == "note: a\\x1b[2J\\nb\nnote: c\n"


def test_a_log_gets_a_line_for_each_step(capsys):
    with show_progress("inputs", 10) as advance:
        advance("a\x07")
        advance("b", "AC")
    assert capsys.readouterr().err == "inputs 1/10: a\\x07\ninputs 2/10: AC b\n"


def test_a_long_job_does_not_flood_the_log(capsys):
    with show_progress("tests", 5000) as advance:
        for _ in range(5000):
            advance("a")
    assert 1 <= capsys.readouterr().err.count("\n") < 100
