// The textbook solution: a linked list, a std::set of positions for each pair, and a heap push on every
// change of weight. This is the algorithm of the published editorial, and it is not tuned.
#include <iostream>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

constexpr int NONE = -1;

struct Node {
    int token, previous, next;
    long long frequency;
};

struct Occurrences {
    long long weight = 0;
    std::set<int> positions;
};

std::vector<std::string> vocabulary;

struct Candidate {
    long long weight;
    int left, right;

    bool operator<(const Candidate& other) const {
        if (weight != other.weight) return weight < other.weight;
        size_t length = vocabulary[left].size(), other_length = vocabulary[other.left].size();
        size_t joined = length + vocabulary[right].size();
        size_t other_joined = other_length + vocabulary[other.right].size();
        if (joined != other_joined) return joined > other_joined;
        if (length != other_length) return length > other_length;
        if (left != other.left) return vocabulary[left] > vocabulary[other.left];
        return vocabulary[right] > vocabulary[other.right];
    }
};

std::vector<Node> nodes;
std::vector<std::unordered_map<int, Occurrences>> occurrences;  // by left token, then right
std::priority_queue<Candidate> candidates;

// Records (sign 1) or forgets (sign -1) the pair that starts at a position, if there is one.
void change(int position, int sign) {
    if (position == NONE || nodes[position].next == NONE) return;
    int left = nodes[position].token, right = nodes[nodes[position].next].token;
    Occurrences& found = occurrences[left][right];
    found.weight += sign * nodes[position].frequency;
    if (sign > 0) found.positions.insert(position);
    else found.positions.erase(position);
    if (found.weight > 0) candidates.push({found.weight, left, right});
}

void merge_at(int position, int joined) {
    Node& node = nodes[position];
    change(node.previous, -1);
    change(position, -1);
    change(node.next, -1);
    node.token = joined;
    node.next = nodes[node.next].next;
    if (node.next != NONE) nodes[node.next].previous = position;
    change(node.previous, 1);
    change(position, 1);
}

int main() {
    size_t n, m;
    std::cin >> n >> m;
    occurrences.resize(m);
    std::set<char> letters;
    while (n--) {
        std::string word;
        long long frequency;
        std::cin >> word >> frequency;
        letters.insert(word.begin(), word.end());
        for (size_t i = 0; i < word.size(); i++) {
            int here = nodes.size();
            int previous = i > 0 ? here - 1 : NONE, next = i + 1 < word.size() ? here + 1 : NONE;
            nodes.push_back({word[i], previous, next, frequency});
        }
    }
    for (char letter : letters) vocabulary.emplace_back(1, letter);
    for (Node& node : nodes) node.token = std::distance(letters.begin(), letters.find(node.token));
    for (size_t position = 0; position < nodes.size(); position++) change(position, 1);

    while (vocabulary.size() < m && !candidates.empty()) {
        Candidate best = candidates.top();
        candidates.pop();
        Occurrences& found = occurrences[best.left][best.right];
        if (found.weight != best.weight) continue;
        vocabulary.push_back(vocabulary[best.left] + vocabulary[best.right]);
        while (!found.positions.empty()) merge_at(*found.positions.begin(), vocabulary.size() - 1);
    }
    for (const std::string& token : vocabulary) std::cout << token << '\n';
}
