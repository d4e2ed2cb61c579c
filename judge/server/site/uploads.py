"""From what a contestant pasted or uploaded to a Program."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError
from judge.formats.output_names import OutputNames
from judge.formats.outputs import check_zip, load_outputs
from judge.languages.definitions import detect_language, get_language
from judge.languages.language import Language
from judge.languages.loading import make_program
from judge.model import Problem, Program
from judge.report.file_names import safe_paths
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.served import ServedProblem

MAX_SOURCE_KIB = 256
MAX_INPUT_KIB = 64
MAX_UPLOAD_MIB = 16
MAX_UNPACKED_MIB = 64
MAX_FORM_BYTES = (MAX_UPLOAD_MIB + 1) << 20


class SentFile(NamedTuple):
    name: str
    content: bytes


def most_bytes(problem: Problem) -> int:
    return MAX_UPLOAD_MIB << 20 if problem.task.takes_outputs else MAX_SOURCE_KIB << 10


def program_from(
    served: ServedProblem, file: SentFile | None, text: str, language: str, encoding: str | None
) -> Program:
    """A file goes before pasted text."""
    if served.problem.task.takes_outputs:
        if file is None:
            raise RefusedRequestError("no_outputs")
        return _outputs(served, file, encoding)
    content = file.content if file else text.replace("\r\n", "\n").encode()
    if len(content) > MAX_SOURCE_KIB << 10:
        raise RefusedRequestError("source_too_large", 413, most=MAX_SOURCE_KIB)
    if not content.strip():
        raise RefusedRequestError("no_source")
    chosen = _language(served, language, file.name if file else None)
    return make_program(f"solution{chosen.extensions[0]}", content, chosen.id, encoding=encoding)


def _language(served: ServedProblem, chosen: str, file_name: str | None) -> Language:
    """A file's extension goes before a choice that does not fit it, which may be left from another day."""
    fitting = served.languages
    if file_name is not None:
        detected = detect_language(file_name)
        extensions = set(get_language(detected).extensions if detected else ())
        if not (fitting := [each for each in fitting if extensions.intersection(each.extensions)]):
            known = " ".join(dict.fromkeys(each.extensions[0] for each in served.languages))
            raise RefusedRequestError("unknown_extension", name=file_name[-80:], known=known)
    if language := next((each for each in fitting if each.id == chosen), None):
        return language
    if file_name is None:
        raise RefusedRequestError("no_language")
    return fitting[0]


def _outputs(served: ServedProblem, file: SentFile, encoding: str | None) -> Program:
    name = safe_paths([file.name], separator="_")[file.name]
    with tempfile.TemporaryDirectory(prefix="judgebox-upload-") as folder:
        (path := Path(folder, name)).write_bytes(file.content)
        try:
            check_zip(path, MAX_UNPACKED_MIB)
            program = load_outputs(path, encoding=encoding)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from None
    OutputNames(served.problem).assign(program.files)  # Its author can mend a name now; later it would be JE.
    return program
