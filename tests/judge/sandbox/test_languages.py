"""Every language works, as each user and in each tier."""

import pytest

from judge.languages.definitions import all_languages
from tests.support import require

pytestmark = pytest.mark.slow

LANGUAGES = [language for language in all_languages().values() if language.self_test]


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.id)
def test_self_test(place, language):
    require(*(names[0] for names in language.programs.values() if "{" not in names[0]))
    report = place.run(
        "sum.txt", language.self_test, "--language", language.id, stdin="20 22\n", answer="42\n"
    )
    assert report["verdict"] == "AC", report
