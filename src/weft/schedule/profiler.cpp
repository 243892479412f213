// `ChromeTrace` keeps a track for each thread, with a stack of the work that has begun there. It copies the
// names that it is given, since the trace may outlast the schedule.

#include <weft/schedule/profiler.hpp>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include <weft/base/detail/text.hpp>
#include <weft/base/error.hpp>

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;

// Without printf, whose decimal point follows the locale.
std::string microseconds(Clock::duration duration) {
    const auto nanoseconds = std::chrono::duration_cast<std::chrono::nanoseconds>(duration).count();
    return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

}  // namespace

struct ChromeTrace::Log {
    struct Track {
        std::thread::id thread;
        std::vector<Clock::time_point> open;
    };
    struct Slice {
        Work work;
        std::size_t track;
        Clock::time_point start;
        Clock::time_point stop;
    };

    std::size_t own_track() {
        const auto found = std::ranges::find(tracks, std::this_thread::get_id(), &Track::thread);
        const auto index = static_cast<std::size_t>(found - tracks.begin());
        if (found == tracks.end()) tracks.push_back({std::this_thread::get_id(), {}});
        return index;
    }

    std::string_view keep(std::string_view name) {
        const auto known = names.find(name);
        return known != names.end() ? *known : *names.emplace(name).first;
    }

    std::mutex mutex;
    std::size_t capacity = 0;
    std::size_t dropped = 0;
    Clock::time_point origin = Clock::now();
    std::vector<Track> tracks;
    std::vector<Slice> slices;
    std::set<std::string, std::less<>> names;
};

ChromeTrace::ChromeTrace(std::size_t capacity) : log_(std::make_unique<Log>()) {
    log_->capacity = capacity;
}

ChromeTrace::~ChromeTrace() = default;

void ChromeTrace::begin(const Work&) {
    const std::lock_guard lock{log_->mutex};
    log_->tracks[log_->own_track()].open.push_back(Clock::now());
}

void ChromeTrace::end(const Work& work) {
    const Clock::time_point stop = Clock::now();
    const std::lock_guard lock{log_->mutex};
    const std::size_t track = log_->own_track();
    std::vector<Clock::time_point>& open = log_->tracks[track].open;
    if (open.empty()) return;
    const Clock::time_point start = open.back();
    open.pop_back();
    if (log_->slices.size() == log_->capacity) {
        ++log_->dropped;
    } else {
        log_->slices.push_back(
            {{log_->keep(work.name), log_->keep(work.stage), work.kind}, track, start, stop});
    }
}

std::string ChromeTrace::to_json() const {
    const std::lock_guard lock{log_->mutex};
    std::string json = R"({"traceEvents":[)";
    for (const Log::Slice& slice : log_->slices) {
        const std::string name =
            detail::join({slice.work.name, slice.work.kind == Work::commands ? " (commands)" : ""});
        json += detail::join(
            {&slice == log_->slices.data() ? "\n" : ",\n", R"({"name":)", detail::quote_for_json(name),
             R"(,"cat":)", detail::quote_for_json(slice.work.stage), R"(,"ph":"X","pid":1,"tid":)",
             std::to_string(slice.track + 1), R"(,"ts":)", microseconds(slice.start - log_->origin),
             R"(,"dur":)", microseconds(slice.stop - slice.start), "}"});
    }
    return json + "\n]}\n";
}

std::size_t ChromeTrace::dropped() const {
    const std::lock_guard lock{log_->mutex};
    return log_->dropped;
}

void ChromeTrace::clear() {
    const std::lock_guard lock{log_->mutex};
    log_->slices.clear();
    log_->names.clear();
    log_->dropped = 0;
}

}  // namespace weft
