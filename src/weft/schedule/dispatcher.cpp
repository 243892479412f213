// A node is released when its last arrow goes. A system is then opened and cut into jobs, and ends with the
// last of those. One that must start on the calling thread does so while no job runs, since it may touch
// anything.

#include <weft/schedule/private/dispatcher.hpp>

#include <algorithm>

#include <weft/schedule/private/fusion.hpp>
#include <weft/schedule/private/timing.hpp>

namespace weft::detail {
namespace {

std::size_t count_parts(double cost, std::size_t most_pieces, const Executor& executor) {
    // More parts than threads let a thread that is done early take on more.
    constexpr std::size_t parts_per_thread = 8;
    const std::size_t most = std::min(executor.thread_count() * parts_per_thread, most_pieces);
    const double grain = executor.grain_seconds();
    const bool plenty = cost < 0 || cost >= grain * static_cast<double>(most);
    return std::max<std::size_t>(1, plenty ? most : static_cast<std::size_t>(cost / grain));
}

constexpr auto is_less_urgent = [](const auto& a, const auto& b) {
    return std::tie(a.path, b.system, b.share.index) < std::tie(b.path, a.system, a.share.index);
};

}  // namespace

template <class Task>
bool Dispatcher::call_executor(Held& held, std::size_t tasks, Task& task) noexcept {
    held.unlock();
    FirstError error;
    error.attempt([&] {
        host_.queries.run_threaded(*roster_.executor, tasks, &task, [](void* erased, std::size_t index) {
            (*static_cast<Task*>(erased))(index);
        });
    });
    held.lock();
    if (!error) return true;
    // What was opened must still be closed, which the jobs see to on this thread.
    executor_failed_ = true;
    note_failure(segment_->begin, 0, error);
    return false;
}

double Dispatcher::run(const Segment& segment) {
    segment_ = &segment;
    prepare();
    // Ticks are dealt out beforehand, in serial order.
    ChangeClock planned_clock = host_.storage.clock;
    for (BoundSystem& system : systems_.subspan(segment.begin, segment.end - segment.begin)) {
        system.start_window(planned_clock);
        system.end_window(planned_clock);
    }
    host_.storage.system = {};
    Held held{mutex_};
    settle();
    for (bool needed = false; (needed = is_caller_needed()) || !jobs_.empty();) {
        needed ? start_on_caller(held) : work_once(held);
    }
    host_.storage.clock.now = std::max(host_.storage.clock.now, planned_clock.now);
    failure_.rethrow();
    return seconds_taken_;
}

void Dispatcher::prepare() {
    const std::vector<PlanNode>& nodes = segment_->nodes;
    progress_.assign(nodes.size(), {});
    released_.reserve(nodes.size());
    held_back_.reserve(nodes.size());
    queued_paths_ = seconds_left_ = seconds_taken_ = 0;
    next_on_caller_ = segment_->begin;
    workers_ = 1;
    guessing_ = executor_failed_ = false;
    failed_ = {segment_->end, 0};
    // Backwards, so that the first node is the first to be taken from `released_`.
    for (std::size_t index = nodes.size(); index-- > 0;) {
        const PlanNode& node = nodes[index];
        Progress& own = progress_[index];
        own.awaited = node.awaited;
        if (own.awaited == 0) released_.push_back(index);
        for (const std::size_t follower : node.followers)
            own.path = std::max(own.path, progress_[follower].path);
        if (node.kind != PlanNode::run || !systems_[node.system].enabled) continue;
        const BoundSystem& system = systems_[node.system];
        const double cost = std::max(system.cost, 0.0);
        own.path +=
            system.planned.parallel ? cost / static_cast<double>(roster_.executor->thread_count()) : cost;
        seconds_left_ += cost;
    }
}

bool Dispatcher::is_caller_ready() {
    while (next_on_caller_ != segment_->end && !systems_[next_on_caller_].planned.footprint.undeclared)
        ++next_on_caller_;
    return next_on_caller_ != segment_->end && progress_of(next_on_caller_).awaited == 0;
}

void Dispatcher::start_on_caller(Held& held) {
    const std::size_t system = next_on_caller_++;
    const PlannedSystem& planned = systems_[system].planned;
    {
        const Override name{host_.storage.system, std::string_view{planned.name}};
        host_.storage.clock.now = std::max(host_.storage.clock.now, systems_[system].stamp());
        start(system);
        if (planned.footprint.pinned) run_pinned(held, system);
    }
    released_.insert(released_.end(), held_back_.rbegin(), held_back_.rend());
    held_back_.clear();
    settle();
}

// Its shares may run beside each other, but beside nothing else.
void Dispatcher::run_pinned(Held& held, std::size_t system) noexcept {
    const std::size_t& left = progress_of(system).shares_left;
    const std::size_t parts = left;
    auto work = [&](std::size_t index) {
        Held own{mutex_};
        run_job(own, {0, 0, system, {index, parts}});
    };
    if (parts > 1 && !executor_failed_) call_executor(held, parts, work);
    while (left != 0) run_job(held, {0, 0, system, {parts - left, parts}});
}

void Dispatcher::release(std::size_t node) noexcept {
    const std::vector<std::size_t>& followers = segment_->nodes[node].followers;
    for (auto follower = followers.rbegin(); follower != followers.rend(); ++follower) {
        if (--progress_[*follower].awaited == 0) released_.push_back(*follower);
    }
}

void Dispatcher::settle() noexcept {
    while (!released_.empty()) {
        const std::size_t index = released_.back();
        released_.pop_back();
        const PlanNode& node = segment_->nodes[index];
        if (node.kind == PlanNode::run) {
            if (progress_[index].fused != 0 || systems_[node.system].planned.footprint.undeclared) continue;
            // An earlier system that is ready and may touch anything goes first.
            is_caller_ready() && next_on_caller_ < node.system ? held_back_.push_back(index)
                                                               : start(node.system);
            continue;
        }
        if (node.kind == PlanNode::send) {
            FirstError error;
            error.attempt([&] { systems_[node.system].send_events(node.system < failed_.first); });
            note_failure(node.system, 0, error);
        }
        release(index);
    }
}

void Dispatcher::start(std::size_t system) noexcept {
    BoundSystem& bound = systems_[system];
    Progress& own = progress_of(system);
    own.fused = 1;
    // After a failure only earlier systems run, since one of them may have an earlier exception.
    if (!bound.enabled || system >= failed_.first) return release(bound.planned.node);
    FirstError error;
    error.attempt([&] {
        if (!bound.open()) return;
        own.fused = fuse(system);
        double cost = bound.cost;
        for (const BoundSystem& other : systems_.subspan(system + 1, own.fused - 1))
            cost += cost >= 0 ? std::max(other.cost, 0.0) : 0;
        const std::size_t parts =
            bound.planned.parallel ? count_parts(cost, bound.most_pieces(), *roster_.executor) : 1;
        bound.split(parts);
        if (jobs_.capacity() < jobs_.size() + parts)
            jobs_.reserve(grown(jobs_.capacity(), jobs_.size() + parts));
        own.shares_left = parts;
        guessing_ = guessing_ || cost < 0;
        if (bound.planned.footprint.pinned) seconds_left_ -= std::max(cost, 0.0);
        for (std::size_t index = 0; index < parts && !bound.planned.footprint.pinned; ++index) {
            jobs_.push_back(
                {own.path, std::max(cost, 0.0) / static_cast<double>(parts), system, {index, parts}});
            std::ranges::push_heap(jobs_, is_less_urgent);
            queued_paths_ += own.path;
        }
    });
    note_failure(system, 0, error);
    if (own.shares_left == 0) end(system);
}

// Takes along the following systems that wait only for each other and for this one.
std::size_t Dispatcher::fuse(std::size_t first) noexcept {
    const std::size_t most =
        roster_.is_watched() ? 1 : count_fusible(systems_.subspan(first, segment_->end - first));
    const auto each_follower = [&](std::size_t system, auto visit) {
        for (const std::size_t follower : segment_->nodes[systems_[system].planned.node].followers)
            visit(progress_[follower]);
    };
    std::size_t last = first;
    for (; last + 1 < first + most && last + 1 < failed_.first; ++last) {
        each_follower(last, [](Progress& follower) { ++follower.credit; });
        Progress& next = progress_of(last + 1);
        if (next.fused != 0 || next.awaited != next.credit) break;
        next.fused = 1;
    }
    for (std::size_t system = first; system <= last && most > 1; ++system)
        each_follower(system, [](Progress& follower) { follower.credit = 0; });
    return last + 1 - first;
}

void Dispatcher::end(std::size_t system) noexcept {
    const Progress& own = progress_of(system);
    FirstError error;
    error.attempt([&] { systems_[system].close(); });
    note_failure(system, 0, error);
    for (const BoundSystem& its : systems_.subspan(system, own.fused)) release(its.planned.node);
}

void Dispatcher::note_failure(std::size_t system, std::size_t share, FirstError& error) noexcept {
    if (!error || std::pair{system, share} >= failed_) return;
    failed_ = {system, share};
    failure_ = std::move(error);
}

// A team pays if there is enough work beside the longest path. That is at most the other jobs' paths, and at
// most all that is left.
std::size_t Dispatcher::workers_worth_starting() const {
    const std::size_t threads = roster_.executor->thread_count();
    const std::size_t size = std::min(jobs_.size() - std::min(jobs_.size(), unstarted_),
                                      threads + 1 - std::min(workers_, threads));
    if (size < 2 || executor_failed_) return 0;
    const double beside = std::max(0.0, std::min(queued_paths_, seconds_left_) - jobs_.front().path);
    return guessing_ || beside >= roster_.executor->grain_seconds() ? size : 0;
}

void Dispatcher::work_once(Held& held) noexcept {
    if (const std::size_t size = workers_worth_starting()) return run_team(held, size);
    std::ranges::pop_heap(jobs_, is_less_urgent);
    const Job job = jobs_.back();
    jobs_.pop_back();
    queued_paths_ -= job.path;
    seconds_left_ -= job.seconds;
    run_job(held, job);
    settle();
}

void Dispatcher::run_team(Held& held, std::size_t size) noexcept {
    Team team{size, size};
    workers_ += size - 1;
    unstarted_ += size;
    auto work = [&](std::size_t) {
        Held own{mutex_};
        --team.unstarted;
        --unstarted_;
        // The last of a team leaves the rest to whoever started it, so teams nest no deeper than they must.
        while (team.left > 1 && !jobs_.empty() && !is_caller_needed()) work_once(own);
        if (--team.left != 0) --workers_;
    };
    if (call_executor(held, size, work)) return;
    unstarted_ -= team.unstarted;
    workers_ -= team.left - std::min<std::size_t>(team.left, 1);
}

void Dispatcher::run_job(Held& held, Job job) noexcept {
    Progress& own = progress_of(job.system);
    const std::span<BoundSystem> group = systems_.subspan(job.system, own.fused);
    if (std::pair{job.system, job.share.index} < failed_) {
        ++running_;
        held.unlock();
        FirstError error;
        std::size_t thrower = 0;
        const double start = seconds_now();
        error.attempt([&] {
            if (group.size() > 1) return run_fused(host_, group, job.share, thrower);
            profiled(roster_.profiler, group[0].work(Work::system), [&] { group[0].run(job.share); });
        });
        const double seconds = seconds_now() - start;
        held.lock();
        --running_;
        own.seconds += seconds;
        note_failure(job.system + thrower, job.share.index, error);
    }
    if (--own.shares_left != 0) return;
    seconds_taken_ += own.seconds;
    for (BoundSystem& system : group) system.cost = own.seconds / static_cast<double>(group.size());
    if (roster_.measuring) record_time(*group[0].planned.entry, own.seconds, Work::system);
    end(job.system);
}

}  // namespace weft::detail
