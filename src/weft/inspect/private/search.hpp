#pragma once

// Finds the entities that the list shows. The work is spread over frames, so its results may be a little out
// of date.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/weft.hpp>

namespace weft::inspect {

/// The entities that match a search, or with no words those that have no parent. It goes round the world's
/// slots a slice per frame, so a frame costs the same in a world of any size.
class Search {
public:
    /// Starts again, with other words.
    void ask(std::string_view text);
    /// Looks at the next slice.
    void advance(const World& world);

    /// The matches, in the order of their slots. Some may have died or changed since they were seen.
    [[nodiscard]] std::span<const Entity> results() const { return complete_ ? last_round_ : found_; }
    /// Whether every slot has been seen since `ask`.
    [[nodiscard]] bool complete() const { return complete_; }
    [[nodiscard]] bool has_words() const { return !words_.empty(); }

private:
    struct Word {
        enum Scope : std::uint8_t { anything, name, component, parent };

        std::string text;
        Scope scope = anything;
        bool negated = false;
        /// The entity that the text spells, if any.
        Entity handle;
        /// The stores of the components that the word names. They are good for one call of `advance`.
        std::vector<const detail::Store*> stores;
    };

    std::vector<Word> words_;
    std::vector<Entity> found_;
    std::vector<Entity> last_round_;
    std::uint32_t next_slot_ = 0;
    bool complete_ = false;
};

}  // namespace weft::inspect
