#pragma once

// A value in the shape of JSON: parsed text, or what a binary save holds in an older layout.
// Unlike a JSON library's tree it is flat, knows each value's line, and keeps floats exact.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/io/private/budget.hpp>
#include <weft/save/tree/private/sink.hpp>

namespace weft::detail::saving {

class Element;

class Tree final : public Sink {
public:
    explicit Tree(Budget& budget) : budget_(budget) {}
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() = default;

    /// Reads JSON as people write it. The text must outlive the tree.
    Result<> parse(std::string_view text, const LoadLimits& limits);

    void open(Token token, bool spread) override;
    void close() override;
    void key(std::string_view name) override;
    void scalar(const Scalar& value) override;

    /// Whether the budget ran out, which leaves the tree unusable.
    [[nodiscard]] bool overdrawn() const { return overdrawn_; }
    /// Drops the value, and gives its memory back to the budget.
    void clear();

    [[nodiscard]] Element root() const;

private:
    friend Element;
    class Parser;

    /// Nodes lie in the order of the text, each before those within it.
    struct Node {
        /// As in `Scalar`. For a string, where it starts in `strings_`.
        std::uint64_t bits = 0;
        /// The length of a string, array or object. For a `real64`, the bits of the nearest float.
        std::uint32_t extra = 0;
        std::uint32_t key = 0;
        /// The first node that is not within this one.
        std::uint32_t end = 0;
        /// Of a letter on its line.
        std::uint32_t position = 0;
        Token token = Token::null;
    };

    bool afford(std::size_t bytes);
    void add(Node node);
    [[nodiscard]] std::size_t line_at(std::size_t position) const;

    Budget& budget_;
    std::size_t spent_ = 0;
    bool overdrawn_ = false;
    std::deque<Node> nodes_;
    std::string strings_;
    std::deque<std::string> keys_{""};
    std::unordered_map<std::string_view, std::uint32_t> key_indices_;
    std::vector<std::uint32_t> open_;
    std::uint32_t next_key_ = 0;
    std::uint32_t next_position_ = 0;
    /// Empty unless the tree was parsed.
    std::string_view text_;
    /// Holds the text if it did not come as UTF-8.
    std::string converted_;
};

/// One value of a tree. It is also the iterator over an array or object.
class Element {
public:
    Element(const Tree& tree, std::uint32_t index) : tree_(&tree), index_(index) {}

    [[nodiscard]] Token token() const { return node().token; }
    /// Its name in the object that holds it.
    [[nodiscard]] std::string_view key() const { return tree_->keys_[node().key]; }
    [[nodiscard]] Scalar scalar() const;
    /// Of a `real64`. Rounding the double again would not always give it.
    [[nodiscard]] std::uint32_t nearest_float() const { return node().extra; }
    /// Of an array or object.
    [[nodiscard]] std::size_t size() const { return node().extra; }
    /// How many values it is made of, itself included.
    [[nodiscard]] std::size_t total_size() const { return node().end - index_; }
    /// A member of an object.
    [[nodiscard]] std::optional<Element> find(std::string_view name) const;

    /// Passes on the value, with all that is within it.
    void emit(Sink& sink) const;

    /// Its line, if it has one, and its path, ready to go before a message.
    [[nodiscard]] std::string where() const;

    [[nodiscard]] Element begin() const { return {*tree_, index_ + 1}; }
    [[nodiscard]] Element end() const { return {*tree_, node().end}; }
    Element operator*() const { return *this; }
    Element& operator++() { return *this = end(); }
    friend bool operator==(Element, Element) = default;

private:
    [[nodiscard]] const Tree::Node& node() const { return tree_->nodes_[index_]; }

    const Tree* tree_;
    std::uint32_t index_;
};

inline Element Tree::root() const {
    return {*this, 0};
}

}  // namespace weft::detail::saving
