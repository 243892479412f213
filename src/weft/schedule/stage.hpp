#pragma once

// Stages are plain constants that need no registering. Each carries its path from a stock stage, so two
// libraries can place stages of their own without knowing of each other.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <weft/base/error.hpp>
#include <weft/reflect/type.hpp>

namespace weft {

class Stage;

namespace detail {

/// The stock stages. Each heads a family of the stages placed around it.
enum class Family : std::uint8_t {
    startup,
    enter,
    input,
    fixed_update,
    update,
    render,
    render_ui,
    exit,
    shutdown
};

constexpr bool is_presentation(Family family) {
    return family == Family::render || family == Family::render_ui;
}

/// The stock stage that it descends from.
constexpr Family family_of(const Stage& stage);
/// A number per stage on the way from the stock one, which is odd for `after`.
constexpr std::span<const std::uint64_t> path_of(const Stage& stage);

}  // namespace detail

/// A step of a frame, to which systems are added. A stage is a plain value: make your own with
/// `constexpr auto physics = weft::Stage::after(weft::stage::fixed_update, "physics");`
class Stage {
public:
    /// The most bytes in a name.
    static constexpr std::size_t max_name_size = 45;
    /// The longest chain of stages that are each placed by the one before.
    static constexpr std::size_t max_depth = 8;

    /// A stage of the same kind as `anchor` that runs just before it. Several run in order of first use.
    [[nodiscard]] static constexpr Stage before(Stage anchor, std::string_view name) {
        return anchor.extend(name, 0);
    }
    /// A stage of the same kind as `anchor` that runs just after it. Several run in order of first use.
    [[nodiscard]] static constexpr Stage after(Stage anchor, std::string_view name) {
        return anchor.extend(name, 1);
    }

    /// The name. It lasts as long as this value.
    [[nodiscard]] constexpr std::string_view name() const { return {name_.data(), name_size_}; }

    /// Whether both have the same name and place.
    friend constexpr bool operator==(const Stage&, const Stage&) = default;

    /// @private Makes a stock stage.
    constexpr Stage(detail::Family family, std::string_view name) : family_(family) { rename(name); }

private:
    friend constexpr detail::Family detail::family_of(const Stage& stage);
    friend constexpr std::span<const std::uint64_t> detail::path_of(const Stage& stage);

    constexpr void rename(std::string_view name) {
        if (name.empty() || name.size() > max_name_size)
            detail::fail("A stage needs a name of 1 to 45 bytes.");
        name_ = {};
        for (std::size_t at = 0; at < name.size(); ++at) name_[at] = name[at];
        name_size_ = static_cast<std::uint8_t>(name.size());
    }

    [[nodiscard]] constexpr Stage extend(std::string_view name, std::uint64_t side) const {
        if (depth_ == max_depth)
            detail::fail("A stage can be at most 8 steps from a stock stage. Place it by a nearer one.");
        Stage stage = *this;
        stage.rename(name);
        stage.path_[stage.depth_++] = detail::hash_name(name) << 1U | side;
        return stage;
    }

    std::array<std::uint64_t, max_depth> path_{};
    std::array<char, max_name_size> name_{};
    std::uint8_t name_size_ = 0;
    std::uint8_t depth_ = 0;
    detail::Family family_;
};

namespace detail {

constexpr Family family_of(const Stage& stage) {
    return stage.family_;
}

constexpr std::span<const std::uint64_t> path_of(const Stage& stage) {
    return {stage.path_.data(), stage.depth_};
}

}  // namespace detail

/// The stock stages.
namespace stage {

/// Once per world, before its first frame or step. That it has run is state.
inline constexpr Stage startup{detail::Family::startup, "startup"};
/// First in every frame.
inline constexpr Stage input{detail::Family::input, "input"};
/// After `input`, once for each fixed step that is owed.
inline constexpr Stage fixed_update{detail::Family::fixed_update, "fixed_update"};
/// In every frame, after the fixed steps.
inline constexpr Stage update{detail::Family::update, "update"};
/// Presentation: after `update`, on the calling thread.
inline constexpr Stage render{detail::Family::render, "render"};
/// Presentation: after `render`.
inline constexpr Stage render_ui{detail::Family::render_ui, "render_ui"};
/// When a scene becomes the active one.
inline constexpr Stage enter{detail::Family::enter, "enter"};
/// When a scene stops being the active one.
inline constexpr Stage exit{detail::Family::exit, "exit"};
/// When a scene that has started is removed, or its app ends.
inline constexpr Stage shutdown{detail::Family::shutdown, "shutdown"};

}  // namespace stage
}  // namespace weft
