// A stand-in for testlib, written for these tests. For the common calls it has testlib's arguments, exit
// statuses and first words on stderr. Its random numbers and the rest of its messages are its own.
#pragma once
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#ifndef OK_EXIT_CODE
#define OK_EXIT_CODE 0
#endif
#ifndef WA_EXIT_CODE
#define WA_EXIT_CODE 1
#endif
#ifndef PE_EXIT_CODE
#define PE_EXIT_CODE 2
#endif

enum TResult : int { _ok, _wa, _pe, _fail, _points = 5, _partially = 16 };
#define _pc(share) TResult(_partially + (share))

namespace stand_in {
using std::string;
static enum { NOBODY, CHECKER, INTERACTOR, VALIDATOR, GENERATOR } role;
static string report_file, overview_file, testset, group;
static std::vector<string> words;
static bool has_ended;

[[noreturn]] inline void leave(TResult result, const string& message);

inline string text(const char* pattern, ...) {
    char buffer[4096];
    va_list values;
    va_start(values, pattern);
    vsnprintf(buffer, sizeof buffer, pattern, values);
    va_end(values);
    return buffer;
}

// Keeps the options that it knows, and gives the other arguments.
inline std::vector<string> arguments(int argc, char** argv) {
    std::vector<string> others;
    for (int i = 1; i < argc; i++) {
        string word = argv[i];
        if (word == "--testset" && i + 1 < argc) testset = argv[++i];
        else if (word == "--group" && i + 1 < argc) group = argv[++i];
        else if (role == VALIDATOR && word == "--testOverviewLogFileName" && i + 1 < argc) overview_file = argv[++i];
        else others.push_back(word);
    }
    return others;
}

struct Place {
    bool is_known = false;
    string testset() const { return known(stand_in::testset); }
    string group() const { return known(stand_in::group); }
    string known(const string& value) const {
        if (!is_known) leave(_fail, "the register function was not given argc and argv");
        return value;
    }
};

// One end of a named number's range. `limit` becomes "?" once two reads differ in it.
struct End {
    bool is_hit = false;
    string limit;
    void note(bool hit, long long value) {
        is_hit |= hit;
        limit = limit.empty() || limit == std::to_string(value) ? std::to_string(value) : "?";
    }
};
static std::map<string, std::pair<End, End>> ranges;
static std::map<string, bool> features;

// With STAND_IN_OLD_LOG the log is that of testlib 0.9.34: it has no values, and `~` means nothing.
inline void note_range(string name, long long value, long long low, long long high) {
    if (name.empty() || name.find_first_of("0123456789") != string::npos) return;
    bool skips_low = false, skips_high = false;
#ifndef STAND_IN_OLD_LOG
    if ((skips_low = name.front() == '~')) name.erase(0, 1);
    if ((skips_high = name.back() == '~')) name.pop_back();
#endif
    ranges[name].first.note(skips_low || value == low, low);
    ranges[name].second.note(skips_high || value == high, high);
}

inline void write_overview() {
    std::ofstream log(overview_file);
    for (auto& range : ranges)
        log << '"' << range.first << "\":" << (range.second.first.is_hit ? " min-value-hit" : "")
            << (range.second.second.is_hit ? " max-value-hit" : "") << '\n';
    for (auto& each : features) log << "feature \"" << each.first << (each.second ? "\": hit\n" : "\":\n");
#ifndef STAND_IN_OLD_LOG
    for (auto& range : ranges) {
        string limits = range.second.first.limit + " " + range.second.second.limit;
        if (limits != "? ?") log << "constant-bounds \"" << range.first << "\": " << limits << '\n';
    }
    for (auto& range : ranges) log << "variable \"" << range.first << "\"\n";
#endif
}

static struct AtExit {
    ~AtExit() {
        if (role == CHECKER) leave(_fail, "Checker must end with quit or quitf call.");
        if (role == VALIDATOR && !has_ended) leave(_fail, "Validator must end with readEof call.");
        if (role == VALIDATOR && !overview_file.empty()) write_overview();
    }
} at_exit;
}  // namespace stand_in

struct InStream {
    FILE* file = nullptr;
    bool strict = false, is_contestants = false;

    void open(const std::string& path) {
        if (!(file = fopen(path.c_str(), "rb"))) quit(_pe, "File not found: " + path);
    }
    // A fault in the jury's files is never the contestant's.
    [[noreturn]] void quit(TResult result, const std::string& message) {
        stand_in::leave(is_contestants ? result : _fail, message);
    }
    template <class... Values>
    [[noreturn]] void quitf(TResult result, const char* pattern, Values... values) {
        quit(result, stand_in::text(pattern, values...));
    }
    int peek() { return ungetc(getc(file), file); }
    bool is_blank() { return peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t'; }
    bool eof() { return peek() == EOF; }
    bool seekEof() {
        while (is_blank()) getc(file);
        return eof();
    }
    void readSpace() {
        if (getc(file) != ' ') quit(_pe, "Unexpected character, but ' ' expected");
    }
    void readEoln() {
        if (getc(file) != '\n') quit(_pe, "Expected EOLN");
    }
    void readEof() {
        if (!eof()) quit(_pe, "Expected EOF");
        stand_in::has_ended = true;
    }
    std::string readToken() {
        if (!strict) seekEof();
        if (eof()) quit(_pe, "Unexpected end of file - token expected");
        if (is_blank()) quit(_pe, "Unexpected white-space - token expected");
        std::string token;
        while (!eof() && !is_blank()) token += char(getc(file));
        return token;
    }
    std::string readWord() { return readToken(); }
    std::string readLine() {
        std::string line;
        for (int next; (next = getc(file)) != EOF && next != '\n';) line += char(next);
        return line;
    }
    long long readLong() {
        std::string token = readToken();
        long long value = strtoll(token.c_str(), nullptr, 10);
        if (std::to_string(value) != token) quitf(_pe, "Expected integer, but \"%s\" found", token.c_str());
        return value;
    }
    long long readLong(long long low, long long high, const std::string& name = "") {
        long long value = readLong();
        if (value < low || value > high)
            quitf(_wa, "Integer %s equals to %lld, violates the range [%lld, %lld]", name.c_str(), value, low, high);
        if (strict) stand_in::note_range(name, value, low, high);
        return value;
    }
    int readInt() {
        long long value = readLong();
        if (value != int(value)) quitf(_pe, "Expected int32, but \"%lld\" found", value);
        return int(value);
    }
    int readInt(int low, int high, const std::string& name = "") { return int(readLong(low, high, name)); }
    std::vector<int> readInts(int count, int low, int high, const std::string& name = "") {
        std::vector<int> values;
        for (int i = 0; i < count; i++) {
            if (strict && i) readSpace();
            values.push_back(readInt(low, high, name));
        }
        return values;
    }
    double readDouble() {
        std::string token = readToken();
        char* end;
        double value = strtod(token.c_str(), &end);
        if (*end) quitf(_pe, "Expected double, but \"%s\" found", token.c_str());
        return value;
    }
};

static InStream inf, ouf, ans;
static std::ofstream tout;
static stand_in::Place validator, checker;

inline void stand_in::leave(TResult result, const string& message) {
    bool is_credit = result == _ok || result == _points || result >= _partially;
    if (role == CHECKER && is_credit && !ouf.seekEof()) leave(_pe, "Extra information in the output file");
    string verdict = "FAIL";
    int status = 3;
    if (result == _ok) verdict = "ok", status = OK_EXIT_CODE;
    if (result == _wa) verdict = "wrong answer", status = WA_EXIT_CODE;
    if (result == _pe) verdict = "wrong output format", status = PE_EXIT_CODE;
    if (result == _points) verdict = "points", status = 7;
    if (result >= _partially) status = result - _partially, verdict = text("partially correct (%d)", status);
    if (report_file.empty()) {
        fprintf(stderr, "%s %s\n", verdict.c_str(), message.c_str());
    } else {
        if (!(std::ofstream(report_file) << message)) {
            report_file.clear();
            leave(_fail, "Can not write to the result file");
        }
        fputs("\nSee file to check exit message\n", stderr);
    }
    tout.close();
    role = NOBODY;
    exit(status);
}

[[noreturn]] inline void quit(TResult result, const std::string& message) { stand_in::leave(result, message); }
template <class... Values>
[[noreturn]] void quitf(TResult result, const char* pattern, Values... values) {
    quit(result, stand_in::text(pattern, values...));
}
template <class... Values>
[[noreturn]] void quitp(double points, const char* pattern = "", Values... values) {
    quit(_points, stand_in::text("%.10g ", points) + stand_in::text(pattern, values...));
}
template <class... Values>
void ensuref(bool holds, const char* pattern, Values... values) {
    if (!holds) quitf(_fail, pattern, values...);
}
#define ensure(condition) ensuref(condition, "Condition failed: \"%s\"", #condition)
inline void setName(const char*, ...) {}

inline void registerTestlibCmd(int argc, char** argv) {
    auto files = stand_in::arguments(argc, argv);
    if (files.size() < 3 || files.size() > 5 || (files.size() == 5 && files[4] != "-appes"))
        quit(_fail, "Program must be run with the following arguments: input output answer [report [-appes]]");
    if (files.size() > 3) stand_in::report_file = files[3];
    checker.is_known = ouf.is_contestants = true;
    inf.open(files[0]);
    ouf.open(files[1]);
    ans.open(files[2]);
    stand_in::role = stand_in::CHECKER;
}

inline void registerInteraction(int argc, char** argv) {
    if (argc < 3 || argc > 6 || (argc == 6 && std::string(argv[5]) != "-appes"))
        quit(_fail, "Program must be run with the following arguments: input output [answer [report [-appes]]]");
    if (argc > 4) stand_in::report_file = argv[4];
    inf.open(argv[1]);
    tout.open(argv[2]);
    if (!tout) quit(_fail, "Can not write to the test-output-file");
    if (argc > 3) ans.open(argv[3]);
    ouf.file = stdin;
    ouf.is_contestants = true;
    stand_in::role = stand_in::INTERACTOR;
}

inline void registerValidation() {
    inf.file = stdin;
    inf.strict = true;
    stand_in::role = stand_in::VALIDATOR;
}
inline void registerValidation(int argc, char** argv) {
    registerValidation();
    stand_in::arguments(argc, argv);
    validator.is_known = true;
}
inline void addFeature(const std::string& name) { stand_in::features[name] = false; }
inline void feature(const std::string& name) { stand_in::features.at(name) = true; }

static struct {
    unsigned long long state = 1;
    void setSeed(long long seed) { state = seed; }
    unsigned long long step() {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return (state ^ state >> 29) >> 1;
    }
    template <class Number>
    Number next(Number low, Number high) {
        ensuref(low <= high, "random_t::next: the range is empty");
        return low + Number(step() % (high - low + 1ULL));
    }
    template <class Number>
    Number next(Number count) { return next(Number(0), count - 1); }
} rnd;

template <class Iterator>
void shuffle(Iterator first, Iterator last) {
    for (int i = 1; i < last - first; i++) std::swap(first[i], first[rnd.next(i + 1)]);
}

// As in testlib, the arguments alone decide the random numbers.
inline void registerGen(int argc, char** argv, int) {
    stand_in::role = stand_in::GENERATOR;
    stand_in::words.assign(argv, argv + argc);
    for (int i = 1; i < argc; i++)
        for (char letter : stand_in::words[i] + " ") rnd.state = rnd.step() + letter;
}

inline void startTest(int test) {
    ensuref(freopen(std::to_string(test).c_str(), "w", stdout), "Unable to write file '%d'", test);
}

namespace stand_in {
// The index of the word `-key`, `--key`, `-key=value` or `--key=value`, or 0.
inline size_t find_option(const string& key) {
    for (size_t i = 1; i < words.size(); i++) {
        string name = words[i].substr(0, words[i].find('='));
        if (name == "-" + key || name == "--" + key) return i;
    }
    return 0;
}
inline void parse(const string& word, string& value) { value = word; }
inline void parse(const string& word, double& value) { value = atof(word.c_str()); }
template <class Number>
void parse(const string& word, Number& value) {
    value = Number(atoll(word.c_str()));
    ensuref(std::to_string(value) == word, "Opts: expected integer but '%s' found", word.c_str());
}

template <class Value>
auto put(const Value& value, int) -> decltype(void(std::cout << value)) { std::cout << value; }
template <class Values>
void put(const Values& values, long) {
    int count = 0;
    for (const auto& value : values) std::cout << (count++ ? " " : "") << value;
}
}  // namespace stand_in

inline bool has_opt(const std::string& key) { return stand_in::find_option(key); }
template <class Value = std::string>
Value opt(int index) {
    ensuref(index < int(stand_in::words.size()), "Opts: index '%d' is out of range", index);
    Value value;
    stand_in::parse(stand_in::words[index], value);
    return value;
}
template <class Value = std::string>
Value opt(const std::string& key) {
    ensuref(has_opt(key), "Opts: unknown key '%s'", key.c_str());
    size_t index = stand_in::find_option(key), equals = stand_in::words[index].find('=');
    if (equals == std::string::npos) return opt<Value>(int(index) + 1);
    Value value;
    stand_in::parse(stand_in::words[index].substr(equals + 1), value);
    return value;
}
template <class Value>
Value opt(const std::string& key, const Value& otherwise) { return has_opt(key) ? opt<Value>(key) : otherwise; }

template <class Last>
void println(const Last& last) {
    stand_in::put(last, 0);
    std::cout << std::endl;
}
template <class First, class... Rest>
void println(const First& first, const Rest&... rest) {
    stand_in::put(first, 0);
    std::cout << ' ';
    println(rest...);
}
