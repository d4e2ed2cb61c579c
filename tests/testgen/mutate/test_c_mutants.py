import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.errors import InputError
from testgen.mutate.c.mutants import MAX_FAULTS, c_mutants
from testgen.mutate.c.source import ParsedSource, with_branches_marked
from testgen.mutate.c.switching import blame, body_around, switchable_bodies


def mutants(source, taken=(0,), is_cpp=True, elsewhere=b""):
    text = source if isinstance(source, bytes) else source.encode()
    return c_mutants("a.cpp", ParsedSource(text, is_cpp, taken, elsewhere))


def variants(source, **options):
    return {mutant.source.decode(): mutant.kind for mutant in mutants(source, **options)}


def program(text):
    """What follows an @ is the body of main."""
    head, _, body = text.rpartition("@")
    return f"{head}\nint main() {{ {body} }}\n"


@pytest.mark.parametrize(
    ("source", "expected", "kind"),
    [
        ("x = a < b;", "x = a <= b;", "comparison changed"),
        ("x = a-0;", "x = a-(-1);", "off by one"),
        ("x = 0x3fULL;", "x = 0x40ULL;", "off by one"),
        ("x = 1'000;", "x = 999;", "off by one"),
        ("x = c - 'a';", "x = c - 'b';", "off by one"),
        ("for (int i = l; ; ) {}", "for (int i = l + 1; ; ) {}", "off by one"),
        ("x = a * b % m;", "x = a * b;", "modulus dropped"),
        ("x %= m;", ";", "modulus dropped"),
        ("x += w;", "x = w;", "update made an assignment"),
        ("x += w;", "x += 1;", "amount replaced by 1"),
        ("x = a && b;", "x = b;", "condition dropped"),
        ("x = !a;", "x = a;", "negation dropped"),
        ("if (a) f();", "if (false) f();", "condition fixed"),
        ("x = a ? b : c;", "x = true ? b : c;", "condition fixed"),
        ("x = std::min(a, b);", "x = std::max(a, b);", "function changed"),
        ("x = 2 * abs(a - b);", "x = 2 * (a - b);", "call removed"),
        ("sort(a, b, by);", "sort(a, b);", "argument dropped"),
        ("q.push({d, v});", "q.push({v, d});", "elements swapped"),
        ("x = make_pair(f(a), b);", "x = make_pair(-f(a), b);", "order reversed"),
        ("while (a) break;", "while (a) continue;", "break and continue confused"),
        ("if (a) return 1; f();", "if (a) ; f();", "statement removed"),
        (
            "auto f = [&](int a) { return a > 0; };",
            "auto f = [&](int a) { return a >= 0; };",
            "comparison changed",
        ),
        ("int sum = 0;", "int sum = 1;", "wrong starting value"),
        ("int best = -1e9;", "int best = 0;", "wrong starting value"),
        ("const int INF = 9;@d[i] = INF;", "const int INF = 9;@d[i] = 0;", "wrong starting value"),
        ("memset(d, 0x3f, n);", "memset(d, 0, n);", "wrong starting value"),
        ("int a[26];", "int a[25];", "array one too small"),
        ("vector<int> a(n);", "vector<int> a(n - 1);", "array one too small"),
        ("int a[010];", "int a[010 - 1];", "array one too small"),
        ("std::array<int, N> a;", "std::array<int, N - 1> a;", "array one too small"),
        ("a.resize(n * m);", "a.resize(n * m - 1);", "array one too small"),
        ("a = calloc(n, 4);", "a = calloc(n - 1, 4);", "array one too small"),
        ("a = malloc(sizeof(int) * n);", "a = malloc(sizeof(int) * (n - 1));", "array one too small"),
        ("vector<int> d(n, INT_MAX);", "vector<int> d(n, 0);", "wrong starting value"),
        ("d.assign(n, 1e9);", "d.assign(n, 0);", "wrong starting value"),
        ("fill(d, d + n, 1 << 30);", "fill(d, d + n, 0);", "wrong starting value"),
        ("int low = numeric_limits<int>::max();", "int low = 0;", "wrong starting value"),
        ("int a[100005];", "int a[10000];", "array ten times too small"),
        ("#define N 99@int a[N << 2];", "#define N 99@int a[(N << 2) / 10];", "array ten times too small"),
        ("#define M 7@f(M);", "#define M 8@f(M);", "off by one"),
        (
            "#define re register@for (re int i = 0; ; ) {}",
            "#define re register@for (re int i = 1; ; ) {}",
            "wrong starting value",
        ),
    ],
)
def test_fault_is_planted(source, expected, kind):
    assert variants(program(source))[program(expected)] == kind


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("long long s;", "int s;"),
        ("unsigned long long s;", "unsigned s;"),
        ("std::int64_t s;", "int s;"),
        ("x = 1LL * a * b;", "x = 1 * a * b;"),
        ("typedef long long ll;@ll s;", "typedef int ll;@ll s;"),
        ("typedef long long ll;@x = (ll)a * b;", "typedef long long ll;@x = (int)a * b;"),
        ("using u64 = uint64_t;@u64 s;", "using u64 = uint64_t;@unsigned s;"),
        ("#define ll long long // wide@vector<ll> s;", "#define ll int // wide@vector<ll> s;"),
        ("long long a; long long b = 1LL;", "int a; int b = 1;"),
        (
            'long long a; long long b; scanf("%lld %*d %lld", &a, &b); printf("%lld", b);',
            'long long a; int b; scanf("%lld %*d %d", &a, &b); printf("%lld", 0LL + (b));',
        ),
        (
            '#define int long long@int a[2]; scanf("%lld", &a[0]);',
            '#define int int@int a[2]; scanf("%d", &a[0]);',
        ),
    ],
)
def test_wide_integer_is_narrowed(source, expected):
    assert variants(program(source))[program(expected)].endswith("long long made int")


@pytest.mark.parametrize("name", ["rep", "F"])
def test_what_a_loop_macro_repeats_is_mutated_apart_from_it(name):
    macro = f"#define {name}(i, a, b) \\\n  for (int i = a; i < b; i++)@"
    found = variants(program(f"{macro}{name}(i, 0, n) s += i;"))
    assert program(f"{macro}{name}(i, 0, n) ;") in found
    assert program(f"{macro.replace('<', '<=')}{name}(i, 0, n) s += i;") in found
    assert "condition fixed" not in found.values()
    assert (program(f"{macro}{name}(i, 0, n - 1) s += i;") in found) == (name == "rep")


def test_what_computes_nothing_is_left_alone():
    source = """#include <bits/stdc++.h>
#define twice(a) (add(a, 0) * 2)
typedef long long ll;
const int MOD = 1e9 + 7;
int spare[100];
ll add(ll a, ll b) { return (a + b) % MOD; }
struct Tree { int size = 0; Tree() { size = 1; } };
/* x = 1 + 2;
#if 0 */
int main() {
    freopen("a.in", "r", stdin); std::ios::sync_with_stdio(false); cin.tie(0);
    assert(a < 3); cerr << a + 1;
    long double d; // y = 2;
    x = a + 1;  // pragma: no mutate
#ifdef LOCAL
    x = 3;
#endif
    return x;
}
"""
    assert variants(source) == {}
    assert {each.line for each in mutants(source, taken=(0, 1))} == {16}
    assert {each.line for each in mutants(source, elsewhere=b"ll add(ll, ll);")} == {3, 4, 6}


def test_branches_are_numbered_as_they_are_marked():
    source = "int main() {\n#if A\n#if B\nf();\n#endif\nif (a) {\n#else\nif (b) {\n#endif\ng(); } }\n"
    marked = with_branches_marked(source.encode(), b"m").decode()
    assert (
        marked.startswith("#error m-0;\n")
        and "#if B\n#error m-2;\n" in marked
        and "#else\n#error m-3;" in marked
    )
    for taken, lines in {(1, 2): {4, 6, 10}, (1,): {6, 10}, (3,): {8, 10}}.items():
        assert {each.line for each in mutants(source, taken)} == lines


def test_bytes_of_another_code_page_stay_as_they_are():
    comment = "// 最大值\n".encode("gbk")
    found = mutants(comment + b"int main() { return a < b; }\n")
    assert comment + b"int main() { return a <= b; }\n" in {each.source for each in found}
    assert {each.line for each in found} == {2}


def test_c_has_no_true_and_may_use_the_words_of_cpp():
    assert program("if (1) new = class;") in variants(program("if (a) new = class;"), is_cpp=False)


@pytest.mark.parametrize(
    "source", ["vector<int> a(n + 1);", "int a[n + 1];", "void f(int b[9]);@int a[n + 1];"]
)
def test_a_size_gets_no_fault_but_its_own(source):
    assert [*variants(program(source)).values()] == ["array one too small"]


def test_only_the_ends_of_a_long_table_are_mutated():
    table = ", ".join(map(str, range(100, 1100)))
    assert len(mutants(program(f"int t[] = {{{table}}};"))) == 16


def test_too_many_faults_are_refused():
    with pytest.raises(InputError, match=f"the limit is {MAX_FAULTS} faults"):
        mutants(program("x = a + 1;" * 1000))


def test_only_bodies_that_can_be_copied_are_shared():
    text = b"""int limit = 1;
constexpr int f(int a) { return a + limit; }
int g() {
#define K 2
    return f(K); }
int main() { struct S { int h() { return 3; } }; return g() + S().h() + down(2); }
auto down(int n) { if (n) return n; return down(n); }
"""
    source = ParsedSource(text, True, ())
    bodies = switchable_bodies(source)
    shared = {(each.line, bool(body_around(bodies, each.edits))) for each in c_mutants("a.cpp", source)}
    assert shared == {(1, False), (2, False), (4, False), (5, False), (6, True), (7, False)}


def test_an_error_elsewhere_only_casts_suspicion():
    log = (
        "judgebox-mutant-1:5:3: error: no match for 'operator-'\n"
        "judgebox-mutant-2:7:9:   required from here\n/usr/include/a.h:1:2: error: no member\n"
        "judgebox-mutant-3:5:3: error: inconsistent deduction for auto return type\n"
        "judgebox-mutant-4: In function 'f':\njudgebox-mutant-4:2:1: warning: division by zero\n"
        "judgebox-mutant-3:5:9: error: no matching function\n"
    )
    assert blame(log) == ({1}, {2, 3})
    assert blame(log + "judgebox-mutant-0:9:1: error: expected '}'\n") == (set(), {1, 2, 3})


PIECES = (
    "int main() {|}|{|(|)|;|,|if (a)|else|x = 1|+|<|0x|.5|'|\"|/*|*/|//|\\\n|\n|a[3]|ll |rep(i, n)|return |é"
    "|long long |\n#define ll long long\n|\n#define rep(i, n) for (;;)\n"
    "|\n#define x |\n#if A\n|\n#else\n|\n#endif\n"
    '|scanf("%lld", &x)|printf("%lld", 1LL)|vector<int> v(|{x, y}|typedef '
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25), st.booleans())
def test_any_text_gives_distinct_mutants_whose_edits_do_not_overlap(pieces, is_cpp):
    source = "".join(("int main() {", *pieces)).encode()
    found = mutants(source, (0, 1), is_cpp)
    assert len({source, *(each.source for each in found)}) == len(found) + 1
    for mutant in found:
        places = [place for edit in sorted(mutant.edits) for place in edit[:2]]
        assert places == sorted(places) and places[-1] <= len(source)
