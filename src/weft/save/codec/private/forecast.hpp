#pragma once

// Works out what a file's values will take in memory before any is made, so that a file that is past
// `max_memory` is refused at once. A forecast is never more than the budget is later charged for those
// values.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/save/tree/private/sink.hpp>
#include <weft/seams/detail/values.hpp>

namespace weft::detail::saving {

/// Adds up the elements of the containers in the values that pass through it. It ignores what does not
/// fit the type, which the reader will refuse.
class Forecast final : public Sink {
public:
    /// Gives the present name of a field that was renamed, or else null.
    using Renames = std::function<const std::string*(const Description& type, std::string_view name)>;

    explicit Forecast(Renames renames = {}) : renames_(std::move(renames)) {}

    /// Gives the type of the values that follow.
    void expect(const Description& type) { root_ = &type; }
    /// Adds `count` things of `size` bytes.
    void add(std::size_t count, std::size_t size);
    /// The sum so far, which stops at the largest number.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    void open(Token token, bool spread) override;
    void close() override { levels_.pop_back(); }
    void key(std::string_view name) override;
    void scalar(const Scalar& /*value*/) override { next_type(); }

private:
    struct Level {
        /// Null within what is ignored.
        const Description* type = nullptr;
        /// In a record or a variant, the type of the field whose key came last.
        const Description* field = nullptr;
        /// Whether it is a map that is written as an array of pairs.
        bool has_pairs = false;
        /// Whether it is one of those pairs, in which case `type` is the map's.
        bool is_pair = false;
        bool is_array = false;
        std::size_t size = 0;
    };

    /// Counts the value that begins, and returns its type or null.
    const Description* next_type();

    Renames renames_;
    const Description* root_ = nullptr;
    std::vector<Level> levels_;
    std::size_t bytes_ = 0;
};

}  // namespace weft::detail::saving
