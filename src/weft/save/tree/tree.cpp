// Builds a tree from the pieces that a sink receives, and charges each to the load's budget. A value's line
// and path are worked out only when a message needs them.

#include <weft/save/tree/private/tree.hpp>

#include <bit>
#include <limits>
#include <utility>

namespace weft::detail::saving {
namespace {

constexpr std::size_t most_indexed = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t key_overhead = 96;

}  // namespace

bool Tree::afford(std::size_t bytes) {
    overdrawn_ =
        overdrawn_ || bytes >= most_indexed || nodes_.size() >= most_indexed || !budget_.spend(1, bytes);
    if (!overdrawn_) spent_ += bytes;
    return !overdrawn_;
}

void Tree::add(Node node) {
    node.key = std::exchange(next_key_, 0);
    node.position = next_position_;
    node.end = static_cast<std::uint32_t>(nodes_.size() + 1);
    if (!open_.empty()) ++nodes_[open_.back()].extra;
    nodes_.push_back(node);
}

void Tree::open(Token token, bool /*spread*/) {
    if (!afford(sizeof(Node))) return;
    add({.token = token});
    open_.push_back(static_cast<std::uint32_t>(nodes_.size() - 1));
}

void Tree::close() {
    if (overdrawn_) return;
    nodes_[open_.back()].end = static_cast<std::uint32_t>(nodes_.size());
    open_.pop_back();
}

void Tree::key(std::string_view name) {
    if (const auto known = key_indices_.find(name); known != key_indices_.end()) {
        next_key_ = known->second;
    } else if (afford(name.size() + key_overhead)) {
        // Keys outlive `clear`, so they are not refunded.
        spent_ -= name.size() + key_overhead;
        next_key_ = static_cast<std::uint32_t>(keys_.size());
        key_indices_.emplace(keys_.emplace_back(name), next_key_);
    }
}

void Tree::scalar(const Scalar& value) {
    if (!afford(sizeof(Node) + value.text.size())) return;
    Node node{.bits = value.bits, .token = value.token};
    if (value.token == Token::string) {
        node.bits = strings_.size();
        node.extra = static_cast<std::uint32_t>(value.text.size());
        strings_ += value.text;
    } else if (value.token == Token::real64) {
        node.extra = std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value.bits)));
    }
    add(node);
}

void Tree::clear() {
    nodes_.clear();
    strings_.clear();
    budget_.refund(std::exchange(spent_, 0));
}

std::size_t Tree::line_at(std::size_t position) const {
    std::size_t line = 1;
    for (std::size_t i = 0; i < position && i < text_.size(); ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n")) ++line;
    }
    return line;
}

Scalar Element::scalar() const {
    const Tree::Node& it = node();
    if (it.token != Token::string) return {it.token, it.bits};
    return {it.token, 0,
            std::string_view{tree_->strings_}.substr(static_cast<std::size_t>(it.bits), it.extra)};
}

std::optional<Element> Element::find(std::string_view name) const {
    if (token() != Token::object) return std::nullopt;
    for (const Element member : *this) {
        if (member.key() == name) return member;
    }
    return std::nullopt;
}

void Element::emit(Sink& sink) const {
    if (token() != Token::array && token() != Token::object) return sink.scalar(scalar());
    sink.open(token(), false);
    for (const Element inner : *this) {
        if (token() == Token::object) sink.key(inner.key());
        inner.emit(sink);
    }
    sink.close();
}

std::string Element::where() const {
    std::string path;
    for (Element outer = tree_->root(); outer != *this;) {
        std::size_t position = 0;
        Element inner = outer.begin();
        for (; inner.node().end <= index_; ++inner) ++position;
        outer.token() == Token::array ? extend_path(path, position) : extend_path(path, inner.key());
        outer = inner;
    }
    if (!path.empty()) path = join({"at ", excerpt(path, 200), ": "});
    if (tree_->text_.empty()) return path;
    return join({"line ", std::to_string(tree_->line_at(node().position)), path.empty() ? ": " : ", ", path});
}

}  // namespace weft::detail::saving
