// A set of events for each node would take memory in the square of the file. So one pass settles the usual case, in
// which a reader and its sources have the same first event, and the sources left over are judged 64 at a time.
#include "runtime/compile/reach_checker.hpp"

#include <algorithm>
#include <set>

namespace etho {
namespace {

constexpr uint32_t kMixed = kAbsent - 1;
using Bits = uint64_t;

class ReachChecker {
 public:
  ReachChecker(const Graph& graph, Reporter& reporter) : graph_(graph), order_(graph.order), reporter_(reporter) {}

  void check() {
    findFirstEvents();
    findDoubtfulReaders();
    const std::vector<NodeId> sources = doubtfulSources();
    for (size_t first = 0; first < sources.size(); first += 64) {
      judge(std::span(sources).subspan(first, std::min<size_t>(64, sources.size() - first)));
    }
    std::set<std::pair<uint32_t, NodeId>> reported;
    for (TermId term = 0; term < wrong_.size(); ++term) {
      if (wrong_[term] && reported.emplace(graph_.terms[term].site, sourceOf(term)).second) report(graph_.terms[term]);
    }
  }

 private:
  // A node, or a rule, which no event node reaches.
  struct Reader {
    uint32_t group;
    TermId term;
  };

  template <class Visit>
  void forEachWire(NodeId node, Visit&& visit) const {
    for (const Wire& wire : graph_.nodes[node].wires.of(graph_.wires)) {
      if (wire.side == nullptr) visit(order_.groupOf[node], order_.groupOf[wire.target]);
    }
  }

  template <class Visit>
  void forEachOperand(TermId term, Visit&& visit) const {
    for (const TermId operand : graph_.terms[term].operands.of(graph_.operands)) {
      if (operand != kAbsent) visit(operand);
    }
  }

  bool isOutput(TermId term) const { return graph_.terms[term].kind == Term::Kind::Output; }
  NodeId sourceOf(TermId term) const { return graph_.terms[term].subject.id; }

  void findFirstEvents() {
    firstEvent_.assign(order_.groups.size(), kAbsent);
    for (const NodeId node : order_.nodes) {
      if (graph_.nodes[node].is(NodeKind::Event)) firstEvent_[order_.groupOf[node]] = node;
      forEachWire(node,
                  [&](uint32_t from, uint32_t to) { firstEvent_[to] = std::min(firstEvent_[to], firstEvent_[from]); });
    }
  }

  void findDoubtfulReaders() {
    // The one first event of all the sources that a term reads.
    std::vector<uint32_t> needs(graph_.terms.size(), kAbsent);
    for (TermId term = 0; term < needs.size(); ++term) {
      if (isOutput(term)) needs[term] = std::min(firstEvent_[order_.groupOf[sourceOf(term)]], kMixed);
      forEachOperand(term, [&](TermId operand) {
        if (needs[operand] == kAbsent || needs[operand] == needs[term]) return;
        needs[term] = needs[term] == kAbsent ? needs[operand] : kMixed;
      });
    }
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      const uint32_t group = order_.groupOf[node];
      if (firstEvent_[group] == kAbsent || !graph_.wiresAreWhole) continue;
      graph_.forEachInput(graph_.nodes[node], [&](TermId term) {
        if (needs[term] != kAbsent && needs[term] != firstEvent_[group]) readers_.push_back({group, term});
      });
    }
    graph_.forEachOtherRoot([&](TermId term) {
      if (needs[term] != kAbsent) readers_.push_back({kAbsent, term});
    });
  }

  std::vector<NodeId> doubtfulSources() {
    if (readers_.empty()) return {};
    std::vector<bool> read(graph_.terms.size());
    for (const Reader& reader : readers_) read[reader.term] = true;
    std::vector<NodeId> sources;
    for (auto term = static_cast<TermId>(read.size()); term-- > 0;) {
      if (!read[term]) continue;
      terms_.push_back(term);
      if (isOutput(term)) sources.push_back(sourceOf(term));
      forEachOperand(term, [&](TermId operand) { read[operand] = true; });
    }
    wrong_.resize(read.size());
    std::sort(sources.begin(), sources.end());
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    return sources;
  }

  void judge(std::span<const NodeId> sources) {
    std::vector<Bits> reaches(order_.groups.size());
    for (size_t i = 0; i < sources.size(); ++i) reaches[order_.groupOf[sources[i]]] |= Bits{1} << i;
    for (size_t at = order_.nodes.size(); at-- > 0;) {
      forEachWire(order_.nodes[at], [&](uint32_t from, uint32_t to) { reaches[from] |= reaches[to]; });
    }
    std::vector<Bits> sharesEvent(order_.groups.size());
    for (const NodeId node : order_.nodes) {
      const uint32_t group = order_.groupOf[node];
      if (graph_.nodes[node].is(NodeKind::Event)) sharesEvent[group] = reaches[group];
      forEachWire(node, [&](uint32_t from, uint32_t to) { sharesEvent[to] |= sharesEvent[from]; });
    }
    std::vector<Bits> forbidden(graph_.terms.size());
    for (const Reader& reader : readers_) {
      forbidden[reader.term] |= reader.group == kAbsent ? ~Bits{0} : ~sharesEvent[reader.group];
    }
    for (const TermId term : terms_) {
      forEachOperand(term, [&](TermId operand) { forbidden[operand] |= forbidden[term]; });
      if (!isOutput(term)) continue;
      const auto source = std::lower_bound(sources.begin(), sources.end(), sourceOf(term));
      if (source == sources.end() || *source != sourceOf(term)) continue;
      wrong_[term] = (forbidden[term] >> static_cast<unsigned>(source - sources.begin()) & 1U) != 0;
    }
  }

  void report(const Term& term) {
    const bool inRule = term.site >= graph_.nodes.size();
    const Reporter::Within within(reporter_, graph_.document->name.text,
                                  inRule ? "" : graph_.nodes[term.site].document->id.text);
    const std::string source = quote(graph_.nodes[term.subject.id].document->id.text);
    reporter_.error(term.location, concat("this reads from ", source, " in a flow that never runs it"),
                    "a node's outputs belong to its flow; to pass a value to another flow, keep it in a variable");
  }

  const Graph& graph_;
  const FlowOrder& order_;
  Reporter& reporter_;
  std::vector<NodeId> firstEvent_;  // By group.
  std::vector<Reader> readers_;
  std::vector<TermId> terms_;  // Those that the readers read, each before its operands.
  std::vector<bool> wrong_;
};

}  // namespace

void checkReach(const Graph& graph, Reporter& reporter) { ReachChecker(graph, reporter).check(); }

}  // namespace etho
