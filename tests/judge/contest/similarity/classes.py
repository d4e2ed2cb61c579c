"""Programs, their copies, and a search that needs no files. The copies are model-labelled."""

import re
import tomllib
from pathlib import Path

from judge.contest.similarity.findings import SentProgram
from judge.contest.similarity.search import search_problem
from judge.contest.similarity.settings import DEFAULT_THRESHOLD, GivenCode
from judge.languages import detect_language
from judge.model import Program

PROGRAMS = tomllib.loads(Path(__file__).with_name("programs.toml").read_text("utf-8"))
# The same task, solved in other ways.
OTHERS = {
    "py": [
        """\
from bisect import bisect_left
from itertools import accumulate
n, limit = map(int, input().split())
prefix = [0, *accumulate(map(int, input().split()))]
answer = 0
for end in range(1, n + 1):
    start = bisect_left(prefix, prefix[end] - limit)
    if end - start > answer:
        answer = end - start
print(answer)
""",
        """\
def fits(a, size, cap):
    window = sum(a[:size])
    for i in range(size, len(a)):
        if window <= cap:
            break
        window += a[i] - a[i - size]
    return window <= cap
n, cap = [int(x) for x in input().split()]
a = list(map(int, input().split()))
lo, hi = 0, n
while lo < hi:
    mid = (lo + hi + 1) // 2
    lo, hi = (mid, hi) if fits(a, mid, cap) else (lo, mid - 1)
print(lo)
""",
        """\
n, k = map(int, input().split())
a = list(map(int, input().split()))
l = 0
s = 0
best = 0
for r in range(n):
    s += a[r]
    while s > k:
        s -= a[l]
        l += 1
    best = max(best, r - l + 1)
print(best)
""",
    ],
    "cpp": [
        """\
#include <bits/stdc++.h>
long long p[100005], k;
int main() {
    int n, ans = 0;
    std::cin >> n >> k;
    for (int i = 1; i <= n; ++i) { std::cin >> p[i]; p[i] += p[i - 1]; }
    for (int i = 1; i <= n; ++i) ans = std::max(ans, i - int(std::lower_bound(p, p + i + 1, p[i] - k) - p));
    std::cout << ans << std::endl;
}
""",
        """\
#include <bits/stdc++.h>
using namespace std;
int main() {
    long long n, k, s = 0, x; size_t best = 0;
    queue<long long> q;
    scanf("%lld%lld", &n, &k);
    while (n--) {
        scanf("%lld", &x); q.push(x); s += x;
        for (; s > k; q.pop()) s -= q.front();
        if (q.size() > best) best = q.size();
    }
    printf("%zu", best);
}
""",
        """\
#include <bits/stdc++.h>
using namespace std;
long long a[100005];
int main() {
    int n; long long k;
    cin >> n >> k;
    for (int i = 0; i < n; i++) cin >> a[i];
    int l = 0, best = 0; long long s = 0;
    for (int r = 0; r < n; r++) {
        s += a[r];
        while (s > k) { s -= a[l]; l++; }
        if (r - l + 1 > best) best = r - l + 1;
    }
    cout << best << endl;
}
""",
    ],
}


def original(extension):
    return re.sub(r"(?s)«.*?»|~\n", "", PROGRAMS[extension])


def copied(extension, *, reorder=True):
    """With other names, with comments and dead code, and with its two functions swapped."""
    opening, first, second, *rest = re.sub("[«»]", "", PROGRAMS[extension]).split("~\n")
    text = "".join((opening, *((second, first) if reorder else (first, second)), *rest))
    return re.sub(r"\b(\w+)_\b", lambda name: f"my{name[1][::-1]}", text)


def search(sources, extension, templates=(), threshold=DEFAULT_THRESHOLD):
    """`sources` has each student's text, or a list of their attempts."""
    language, sent, programs = detect_language(f"a.{extension}"), [], {}
    for student, texts in sources.items():
        for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1):
            file = f"{student}/{number}.{extension}"
            programs[file] = Program(file, language, {file: text.encode()})
            sent.append(SentProgram(student, file, file))
    handouts = [GivenCode("template", text.encode(), language) for text in templates]
    return search_problem("task", sent, programs.__getitem__, handouts, threshold)


def pairs_in(findings):
    return [pair for cluster in findings.clusters for pair in cluster.pairs]


def flagged(*arguments, **options):
    return [cluster.students for cluster in search(*arguments, **options).clusters]
