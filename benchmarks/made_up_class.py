"""C++ sources for a class of any size: they share idioms, as real ones do, and some are copies."""

from random import Random

from benchmarks.disguises import disguised

_OPENING = "#include <bits/stdc++.h>\nusing namespace std;\nint n, m, a[100005], b[100005];\n"
_NAMES = ("n", "m", "i", "x", "y", "ans", "cnt", "sum", "a[i]", "b[i]", "a[i - 1]", "b[x]")
_IDIOMS = ("cin >> n >> m;", "for (int i = 1; i <= n; i++) cin >> a[i];", "sort(a + 1, a + n + 1);")


def made_up_class(size: int, copies: int, seed: int = 1) -> dict[str, str]:
    """By student. `copy7` is a disguise of `student7`."""
    random = Random(seed)
    sources = {f"student{number}": made_up_source(random) for number in range(size - copies)}
    return sources | {f"copy{n}": disguised(sources[f"student{n}"], ".cpp", random) for n in range(copies)}


def made_up_source(random: Random) -> str:
    def value(depth: int = 1) -> str:
        if not depth or random.random() < 0.4:
            return random.choice((*_NAMES, "0", "1", str(random.randrange(100))))
        form = random.choice(("{} + {}", "{} - {}", "{} * {}", "{} % {}", "max({}, {})", "({} ^ {})"))
        return form.format(value(depth - 1), value(depth - 1))

    def statement(depth: int) -> str:
        kind = random.random()
        if kind < 0.1:
            return random.choice(_IDIOMS)
        if kind < 0.6 or not depth:
            return f"{random.choice(_NAMES)} {random.choice(('=', '+=', '-='))} {value(2)};"
        test = f"{value()} {random.choice(('<', '==', '>=', '!='))} {value()}"
        head = random.choice((f"if ({test})", f"while ({test})", f"for (int i = 0; i < {value()}; i++)"))
        return f"{head} {block(depth - 1, random.randint(1, 3))}"

    def block(depth: int, length: int) -> str:
        lines = "\n".join(statement(depth) for _ in range(length)).split("\n")
        return "{\n" + "".join(f"    {line}\n" for line in lines) + "}"

    names = [f"step{number}" for number in range(random.randint(2, 4))]
    functions = "".join(f"void {name}(int x, int y) {block(2, 5)}\n" for name in names)
    calls = "".join(f"    {name}({value()}, {value()});\n" for name in names)
    return f"{_OPENING}int i, x, y, ans, cnt, sum;\n{functions}int main() {{\n{calls}    cout << ans;\n}}\n"
