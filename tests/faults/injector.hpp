#pragma once

// Makes one chosen allocation or callback fail. Replaces the global operator new.

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory_resource>
#include <optional>
#include <string_view>

namespace faults {

/// A kind of place that can fail.
enum class Site : std::uint8_t { resource, heap, constructor, rule, hook, handler, command, system };
inline constexpr std::array<std::string_view, 8> site_names{
    "memory resource", "operator new", "constructor", "rule", "hook", "signal handler", "command", "system"};

constexpr bool allocates(Site site) {
    return site <= Site::heap;
}

/// A number for each kind of site.
struct Counts : std::array<std::size_t, site_names.size()> {
    [[nodiscard]] std::size_t of(Site site) const { return at(static_cast<std::size_t>(site)); }
};

/// What a site throws, unless it allocates.
struct Injected : std::exception {};

struct Fault {
    Site site = Site::resource;
    /// How many sites of that kind succeed first.
    std::size_t after = 0;
    /// Whether every later allocation fails too, of both kinds.
    bool lasting = false;
};

struct Outcome {
    /// Whether the action got as far as the fault.
    bool struck = false;
    /// Whether it asked for memory after that.
    bool allocated_later = false;
    std::exception_ptr thrown;
    /// The sites that it reached.
    Counts reached{};
};

/// Marks a site, and throws if it is the one to fail. Any thread may call it.
void reach(Site site);

/// Runs the action, with the fault if there is one. Sites fail at no other time.
/// An exception that comes before any fault has struck is passed on.
Outcome inject(std::optional<Fault> fault, const std::function<void()>& action);

/// The faults that have struck in this process.
[[nodiscard]] Counts faults_injected();

/// A resource for worlds, each of whose allocations is a site.
[[nodiscard]] std::pmr::memory_resource* faulty_memory();

/// What has been taken and not given back.
struct Holdings {
    std::ptrdiff_t resource_bytes = 0;
    std::ptrdiff_t heap_blocks = 0;
};
[[nodiscard]] Holdings holdings();

}  // namespace faults
