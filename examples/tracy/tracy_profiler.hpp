#pragma once

// Shows each system as a zone in Tracy, on the thread that ran it. Copy this header into your game: it must
// be compiled with your version of Tracy and its options, which is why it is no part of the library.

#include <deque>
#include <string>
#include <string_view>

#include <tracy/Tracy.hpp>

#include <weft/weft.hpp>

class TracyProfiler final : public weft::Profiler {
public:
    void begin([[maybe_unused]] const weft::Work& work) override {
#ifdef TRACY_ENABLE
        std::string name{work.name};
        if (work.kind == weft::Work::commands) name += "'s commands";
        // Tracy copies the names. The stage stands where it would show a function.
        const std::string_view file = __FILE__;
        open_zones.emplace_back(__LINE__, file.data(), file.size(), work.stage.data(), work.stage.size(),
                                name.data(), name.size(), TRACY_CALLSTACK, true);
#endif
    }

    void end(const weft::Work&) override {
#ifdef TRACY_ENABLE
        open_zones.pop_back();
#endif
    }

#ifdef TRACY_ENABLE
private:
    // On each thread the calls nest. A zone cannot be moved, and lasts until it is destroyed.
    static inline thread_local std::deque<tracy::ScopedZone> open_zones;
#endif
};
